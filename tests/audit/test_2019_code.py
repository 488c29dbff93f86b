"""The audit on what the plugin makes for the 2019 paper's variants."""

import re
from pathlib import Path

import pytest

from iskios import build_root, variants
from iskios.audit import audit_kernel
from iskios.kernel import plugin

PADS = ["-iskios-trap-seed=0x1"]
SAVES = [
    *PADS,
    *("-iskios-shadow-stack", "-iskios-shadow-offset=20480", "-iskios-shadow-key=2"),
    *("-iskios-pkru=0xffec", "-iskios-callee-saves"),
]
HIDDEN, PROTECTED = "pti+xom+cph+hss-lfo", "pti+xom+cph+ss-lfo"
OPTIONS = {
    "pti+xom": [],
    "pti+xom+cph": PADS,
    "pti+xom+cph+ss": SAVES,
    PROTECTED: [*SAVES, "-iskios-lfo"],
    "pti+xom+cph+ss-lfo-swo": [*SAVES, "-iskios-lfo", "-iskios-swo"],
    HIDDEN: [*SAVES, "-iskios-lfo", "-iskios-hidden-shadow"],
}


@pytest.fixture(scope="module")
def compile_as(toolchain, link):
    plugin_file = plugin.ensure(build_root.ensure())

    def build(variant, form="module", source="sample.c"):
        flags = "-O2 -fno-pic -mcmodel=kernel -mno-red-zone -fplugin=/iskios.so"
        options = " ".join(f"-mllvm={option}" for option in OPTIONS[variant])
        return toolchain(
            f"{build_root.COMPILER} {flags} {options} -c in.c; {link(form)}",
            {"in.c": Path(__file__).with_name(source).read_text()},
            read={"/iskios.so": plugin_file},
        )

    return build


def broken_rules(name, path):
    return {finding.rule for finding in audit_kernel(variants.find(name), path).findings}


def each_blanked(path, pattern):
    """Puts NOPs in the place of one match after another, and yields for each."""
    good = path.read_bytes()
    matches = list(re.finditer(pattern, good, flags=re.DOTALL))
    assert len(matches) >= 4
    for match in matches:
        path.write_bytes(good[: match.start()] + b"\x90" * len(match[0]) + good[match.end() :])
        yield match


@pytest.mark.parametrize("form", ["kernel", "module"])
@pytest.mark.parametrize("name", list(OPTIONS)[1:])
def test_compiled_code_follows_its_variants_rules(compile_as, name, form):
    (file,) = audit_kernel(variants.find(name), compile_as(name, form)).files
    assert file.findings == []
    assert file.checked["pads"] >= 15


@pytest.mark.parametrize("name", [PROTECTED, HIDDEN])
def test_a_jump_table_after_a_call_is_no_return(compile_as, name):
    kernel = compile_as(name, "kernel", "switches.c")
    assert audit_kernel(variants.find(name), kernel).findings == []


def test_code_without_pads_fails(compile_as):
    assert broken_rules("pti+xom+cph", compile_as("pti+xom")) == {"pads"}


def test_the_pad_after_each_call_is_needed(compile_as):
    module = compile_as("pti+xom+cph")
    for match in each_blanked(module, rb"(?<=\xe8\0\0\0\0)\xeb.\xcc*"):
        assert broken_rules("pti+xom+cph", module) == {"pads"}, match


def test_the_pad_before_each_call_is_needed(compile_as):
    module = compile_as("pti+xom+cph")
    for match in each_blanked(module, rb"\xeb[\0-\x63]\xcc*(?=\xe8\0\0\0\0)"):
        assert broken_rules("pti+xom+cph", module) == {"pads"}, match


@pytest.mark.parametrize(
    ("pad", "words"),
    [
        (rb"\xeb[\0-\x63]\xcc*(?=\x4c\x8d\x15....\x49\x39\xa3)", "no pad before"),
        (rb"(?<=\x48\x0f\x45\xe0)\xeb.\xcc*", "no pad after"),
    ],
    ids=["before", "after"],
)
def test_a_visit_to_the_irq_stack_has_its_pads_around_the_links_shadow(compile_as, pad, words):
    module = compile_as(PROTECTED, source="irq_stack.c")
    assert broken_rules(PROTECTED, module) == set()
    module.write_bytes(
        re.sub(pad, lambda match: b"\x90" * len(match[0]), module.read_bytes(), flags=re.DOTALL)
    )
    (finding,) = audit_kernel(variants.find(PROTECTED), module).findings
    assert words in finding.problem


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        (PROTECTED, rb"\x4c\x89\x94\x24...."),
        (HIDDEN, rb"\x4e\x89\x14\x1c"),
        (HIDDEN, rb"\x41\x0f\x21\xda"),
    ],
    ids=["saves", "hidden saves", "hidden offsets"],
)
def test_each_save_and_each_load_of_the_offset_is_needed(compile_as, name, pattern):
    module = compile_as(name)
    for match in each_blanked(module, pattern):
        assert broken_rules(name, module) & {"calls", "r10"}, match


@pytest.mark.parametrize(
    ("name", "pattern"),
    [(PROTECTED, rb"\x4c\x8b\x94\x24...."), (HIDDEN, rb"\x41\x0f\x21\xda\x4e\x8b\x14\x14")],
    ids=["protected", "hidden"],
)
def test_the_reloads_are_needed_on_the_paths_that_call(compile_as, name, pattern):
    module = compile_as(name)
    broken = set()
    for _ in each_blanked(module, pattern):
        broken |= {f.symbol for f in audit_kernel(variants.find(name), module).findings}
    assert broken >= {"keeps_arguments_live", "through_pointer", "jump_table", "loops_and_pushes"}


def test_a_hidden_shadow_does_not_pass_for_a_protected_one(compile_as):
    assert "r10" in broken_rules(PROTECTED, compile_as(HIDDEN))
