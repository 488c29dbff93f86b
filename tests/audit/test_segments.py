"""The rules of a 32-bit kR^X kernel, on small ones."""

import pytest

from iskios import build_root, variants
from iskios.audit import audit_file, audit_kernel
from iskios.errors import UsageError

LIMITED, FLAT = "0x00cf93000000bfff", "0x00cf93000000ffff"
SCRIPT = """SECTIONS {
  . = 0xc1000000; .head.text : { *(.head.text) } .data : { *(.data) }
  _krx_edata = 0xfc000000;
  . = 0xfc200000; .text : { *(.text) }
  .krx_keys : { __start_krx_keys = .; *(.krx_keys) __stop_krx_keys = .; }
}"""
SOURCE = """
.section .head.text, "ax"; nop
.section .krx_keys, "aw"; key: .long 1
.data; gdt_page: .fill 13, 8, 0; .quad {ds}, 0, {limited}; .fill 11, 8, 0; .quad {limited}
.text; f: {body}; ret
"""


@pytest.fixture
def build(toolchain):
    def make(body="nop", ds=LIMITED, script=SCRIPT, module=False):
        source = SOURCE.format(body=body, ds=ds, limited=LIMITED)
        options = "-r" if module else "-T in.lds -e 0"
        commands = f"{build_root.COMPILER} -m32 -c in.s; ld.lld-22 {options} in.o -o out"
        return toolchain(commands, {"in.s": source, "in.lds": script})

    return make


def problems(path, variant="krx-seg+x"):
    return [f.problem for f in audit_kernel(variants.find(variant), path).findings]


@pytest.mark.parametrize("module", [False, True])
def test_keys_and_limited_segments_may_be_loaded(build, module):
    body = "mov %cs:key, %eax; mov %cs:key, %ecx; mov $0x7b, %edx; mov %edx, %ds; mov %edx, %es"
    assert (
        problems(build(f"{body}; nopw %cs:(%eax); push %ds; mov (%ebp), %eax", module=module)) == []
    )


@pytest.mark.parametrize("module", [False, True])
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("mov %cs:(%eax), %eax", "goes through"),
        ("mov %cs:f, %eax", "goes through"),
        ("mov %cs:key(%ecx), %eax", "goes through"),
        ("cmpb $0, %gs:(%eax)", "goes through"),
        ("lodsl %cs:(%esi)", "goes through"),
        ("mov %eax, %ds", "may load"),
        ("mov $0xe8, %eax; mov %eax, %es", "may load"),
        ("mov $0x7b, %eax; inc %eax; mov %eax, %ss", "may load"),
        ("pop %fs", "may load"),
        ("lss (%esp), %esp", "may load"),
    ],
)
def test_a_way_round_the_limits_is_found(build, body, words, module):
    [problem] = problems(build(body, module=module))
    assert words in problem


def test_only_a_variant_with_keys_may_load_one(build):
    assert len(problems(build("mov %cs:key, %eax"), "krx-seg")) == 1


@pytest.mark.parametrize("descriptor", [FLAT, "0x00cf93000000c000", "0x00cf97000000bfff"])
def test_a_segment_that_reaches_beyond_the_data_is_found(build, descriptor):
    assert problems(build(ds=descriptor)) == ["this segment reaches beyond _krx_edata"]


def test_code_among_the_data_is_found(build):
    found = problems(build(script=SCRIPT.replace(". = 0xfc200000;", "")))
    assert found
    assert all("it must be unreadable" in problem for problem in found)


def test_each_width_refuses_the_other_s_rules(build, good_kernel):
    with pytest.raises(UsageError, match="is not for i386"):
        audit_file(good_kernel, ["segments"])
    with pytest.raises(UsageError, match="'reads' is for x86-64"):
        audit_file(build(), ["segments", "reads"])
