"""The audit and the real plugin agree, and every byte of what the plugin adds is looked at."""

import re
from itertools import combinations
from pathlib import Path

import pytest

from iskios import build_root, variants
from iskios.audit import audit_file, audit_kernel
from iskios.kernel import plugin

SMEP = ["-iskios-smep"]
SHADOW = [
    *SMEP,
    "-iskios-shadow-stack",
    "-iskios-shadow-offset=20480",
    "-iskios-shadow-key=2",
    "-iskios-pkru=0xffec",
]
OPTIONS = {"pkk": SMEP, "pkk+ss": SHADOW, "pkk+ss-swo": [*SHADOW, "-iskios-swo"], "vanilla": []}
TUNINGS = ["-iskios-save-once", "-iskios-shared-writes", "-iskios-shadow-planes=4"]


@pytest.fixture(scope="module")
def compile_as(toolchain, link):
    plugin_file = plugin.ensure(build_root.ensure())

    def build(variant, form="kernel", tunings=()):
        flags = "-O2 -fno-pic -mcmodel=kernel -mno-red-zone -fplugin=/iskios.so"
        options = " ".join(f"-mllvm={option}" for option in [*OPTIONS[variant], *tunings])
        return toolchain(
            f"{build_root.COMPILER} {flags} {options} -c in.c; {link(form)}",
            {"in.c": Path(__file__).with_name("sample.c").read_text()},
            read={"/iskios.so": plugin_file},
        )

    return build


@pytest.mark.parametrize("form", ["kernel", "module"])
@pytest.mark.parametrize("name", ["pkk", "pkk+ss", "pkk+ss-swo"])
def test_compiled_code_follows_its_variants_rules(compile_as, name, form):
    (file,) = audit_kernel(variants.find(name), compile_as(name, form)).files
    assert file.findings == []
    assert file.checked["branches"] >= 4


@pytest.mark.parametrize("name", ["pkk+ss", "pkk+ss-swo"])
@pytest.mark.parametrize(
    "tunings", [some for n in (1, 2, 3) for some in combinations(TUNINGS, n)], ids=" ".join
)
def test_tuned_code_follows_the_rules(compile_as, name, tunings):
    assert audit_file(compile_as(name, "module", tunings)).findings == []


def test_tuned_code_needs_each_of_its_reloads_and_saves(compile_as):
    module = compile_as("pkk+ss-swo", "module", TUNINGS)
    good = module.read_bytes()
    # The reloads, and the return addresses of the shared saves.
    needed = list(re.finditer(rb"\x4c\x8b\x94\x24....|\x4c\x8d\x1d....", good, flags=re.DOTALL))
    assert {len(match[0]) for match in needed} == {8, 7}
    for match in needed:
        module.write_bytes(good[: match.start()] + b"\x90" * len(match[0]) + good[match.end() :])
        assert not audit_file(module).passed, match


def test_code_without_the_passes_fails(compile_as):
    findings = audit_file(compile_as("vanilla")).findings
    assert {"branches", "returns", "calls"} <= {finding.rule for finding in findings}


def test_a_bare_file_without_a_shadow_stack_needs_checks_on_its_returns(compile_as):
    kernel = compile_as("pkk")
    assert audit_file(kernel, ["branches"]).passed
    check = bytes.fromhex("490fbae23f 7202 0f0b")
    kernel.write_bytes(kernel.read_bytes().replace(check, b"\x90" * len(check), 1))
    assert [f.instruction for f in audit_file(kernel, ["branches"]).findings] == ["jmp *%r10"]


def test_no_byte_of_a_save_can_change_unnoticed(compile_as):
    kernel = compile_as("pkk+ss-swo")
    good = kernel.read_bytes()
    # The last save is that of the frame that keeps %rbp too.
    start = good.rindex(bytes.fromhex("4c399424"))
    end = good.index(bytes.fromhex("4c8d15"), start) + 7
    # The guards check the results of these XORs, so their operands are free.
    flips = [i for i in range(start, end) if good.startswith(b"\x0f\x01\xef", i)]
    free = {flip - distance for flip in flips for distance in (1, 2, 3, 4)}
    assert len(flips) == 2

    for index in sorted(set(range(start, end)) - free):
        kernel.write_bytes(good[:index] + bytes([good[index] ^ 1]) + good[index + 1 :])
        assert not audit_file(kernel).passed, f"byte {index - start}"


def test_a_saved_rbp_must_be_reloaded(compile_as):
    kernel = compile_as("pkk+ss")
    reload_rbp = bytes.fromhex("488bac2408500000")
    kernel.write_bytes(kernel.read_bytes().replace(reload_rbp, b"\x90" * len(reload_rbp)))
    (finding,) = audit_file(kernel).findings
    assert finding.symbol == "restores_rsp_from_rbp"
