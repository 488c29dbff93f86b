"""The library's domains, in guests, since this host may have no keys."""

from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile
from iced_x86 import Decoder, FlowControl, Mnemonic

from iskios import lab

HERE = Path(__file__).parent
EXAMPLE = HERE.parents[1] / "erim/examples/password.c"
PACKAGES = {"vanilla": "erim", "iskios": "erim-iskios"}
SCRIPT = """./probes
echo "example $(LD_LIBRARY_PATH=. ./password | tr '\n' ,)"
echo "other-package $(./other 2>&1)"
"""


@pytest.fixture(scope="module", params=PACKAGES)
def seen(request, prefix, compile_with, tmp_path_factory):
    folder, package = tmp_path_factory.mktemp("runtime"), PACKAGES[request.param]
    [other] = set(PACKAGES.values()) - {package}
    files = [
        compile_with(package, HERE / "probes.c", folder / "probes", "-static", "-pthread"),
        compile_with(package, EXAMPLE, folder / "password"),
        compile_with(other, EXAMPLE, folder / "other", "-static"),
        prefix / f"lib/lib{package}.so.0",
    ]
    result = lab.run(request.param, SCRIPT, files=files, cpus=2, timeout=600)
    assert (result.status, result.stderr) == (0, "")
    return {"kernel": request.param} | dict(
        line.split(" ", 1) for line in result.stdout.splitlines()
    )


@pytest.mark.parametrize(
    ("refused", "control"),
    [
        ("load-secret", "load-plain"),
        ("store-secret", "store-inlined"),
        ("store-readable", "load-readable"),
        ("store-readable", "store-plain"),
        ("load-stack", "load-plain"),
        ("load-in-other", "load-in-own"),
        ("jump-to-exit", "jump-to-exit-plain"),
    ],
)
def test_a_key_refuses_the_access(seen, refused, control):
    assert (seen[refused], seen[control]) == ("key", "works")


def test_arguments_and_results_pass_a_gate(seen):
    assert (seen["value"], seen["weight"]) == ("0x600dda7a", "91")
    assert seen["narrow"] == "0xff"
    assert seen["example"] == "open sesame: right,open barley: wrong,"


def test_threads_that_are_inside_at_once_have_their_own_stacks(seen):
    assert seen["threads-apart"] == "8"


def test_the_heap_wipes_blocks_and_refuses_misuse(seen):
    assert (seen["reuses-zeroed"], seen["heap-outside"], seen["free-twice"]) == (
        "1",
        "(nil)",
        "trap",
    )


def test_a_second_creation_and_the_wrong_package_are_explained(seen):
    assert seen["again"] == "-1, key 15 is in use"
    assert seen["other-package"].endswith(f"build with the package {PACKAGES[seen['kernel']]}")


def test_only_iskios_watches_a_wrpkru_and_never_that_of_a_gate(seen):
    assert seen["traps-of-gates"] == "0"
    assert (int(seen["traps-of-libc"]) > 0) == (seen["kernel"] == "iskios")


def test_a_cpu_without_keys_is_refused(compile_with, tmp_path):
    program = compile_with("erim", EXAMPLE, tmp_path / "password", "-static")
    result = lab.run("vanilla", "./password", files=[program], cpu="max,-pku", accel="tcg")
    assert (result.status, result.stdout) == (1, "")
    assert "this CPU has no protection keys" in result.stderr


@pytest.mark.parametrize(("package", "others"), [("erim", 10), ("erim-iskios", 16)])
def test_the_length_of_an_inlined_round_trip(compile_with, tmp_path, package, others):
    (tmp_path / "f.c").write_text(
        "#include <erim.h>\nvoid f(void) { ERIM_ENTER(0); ERIM_LEAVE(); }"
    )
    with compile_with(package, tmp_path / "f.c", tmp_path / "f.o", "-c").open("rb") as stream:
        code = list(Decoder(64, ELFFile(stream).get_section_by_name(".text").data()))
    body = [one.mnemonic for one in code if one.flow_control != FlowControl.RETURN]
    assert body.count(Mnemonic.WRPKRU) == 2
    assert len([each for each in body if each not in (Mnemonic.WRPKRU, Mnemonic.ENDBR64)]) <= others
