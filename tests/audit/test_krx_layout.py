import pytest

from iskios import variants
from iskios.audit import audit_file, audit_kernel, count_reads, policy
from iskios.errors import UsageError

BODIES = {"patched": "jump_label 1f; 1: nop; fixup 1b, 1b"}
JUMP_TABLE = "__start___jump_table = .; *(__jump_table) __stop___jump_table = .;"
FIXUPS, TEXT = "__ex_table : { *(__ex_table) }", ".text : { _stext = .; *(.text) } :text"
DATA, BSS = ".data : { *(.data) }", ".bss : { *(.bss) }"
EXPOSED, HIDDEN = "it must be unreadable", "it must be readable"


def test_a_good_layout_passes(assemble_krx):
    (file,) = audit_file(assemble_krx(BODIES), ["layout"]).files
    assert (file.findings, file.checked) == ([], {"layout": 10})


@pytest.mark.parametrize(
    ("changes", "name", "words"),
    [
        ({". += 0x100000;": ". += 0xff000;"}, ".text", EXPOSED),
        ({FIXUPS: "", DATA: f"{DATA} {FIXUPS}"}, "__ex_table", EXPOSED),
        ({JUMP_TABLE: "", "*(.rodata)": f"*(.rodata) {JUMP_TABLE}"}, "__jump_table", EXPOSED),
        ({"__init_end = .;": "__init_end = __init_begin;"}, ".init.text", EXPOSED),
        ({"__init_end = .;": "", FIXUPS: f"__init_end = .; {FIXUPS}"}, ".text", HIDDEN),
        ({BSS: "", TEXT: f"{TEXT} {BSS}"}, ".bss", HIDDEN),
        ({"0xffffffff81000000": "0xfffffffffed00000"}, ".text", "the top 16 MiB"),
        ({"- 0x34": "- 0x30"}, "krx_limit", "must lie at 0xfcc"),
        ({"- 0x34": "+ 0xfcc"}, "krx_limit", "must lie at 0xfcc"),
    ],
)
def test_a_bad_layout_is_found(assemble_krx, changes, name, words):
    report = audit_file(assemble_krx(BODIES, layout=changes), ["layout"])
    assert any(f.symbol == name and words in f.problem for f in report.findings), str(report)


@pytest.mark.parametrize("rule", ["layout", "reads"])
def test_a_kernel_without_the_limit_has_one_finding(good_kernel, rule):
    (finding,) = audit_file(good_kernel, [rule]).findings
    assert str(finding).startswith(f"{rule}: krx_limit (0x0): there is no symbol krx_limit")


def test_a_kernel_without_the_limit_cannot_be_counted(good_kernel):
    with pytest.raises(UsageError, match="no symbol krx_limit"):
        count_reads(good_kernel)


def test_the_rules_of_krx_and_of_pkk_stay_apart():
    own = {"layout", "reads", "segments"}
    for variant in variants.load().values():
        rules = set(policy.of_variant(variant, None).rules)
        if variant.series == "krx":
            reads = {"reads"} if "range-checks=on" in variant.boot else set()
            assert rules == {"layout"} | ({"segments"} if variant.arch == "i386" else reads)
        else:
            assert not rules & own
    assert not own & set(policy.of_bare_file(None).rules)


def test_a_variant_without_checks_is_held_only_to_its_layout(assemble_krx):
    files = [assemble_krx({"bare": "mov (%rdi), %rax"}, form) for form in ("kernel", "module")]
    assert audit_kernel(variants.find("krx-d"), files[0], files[1:]).passed
    report = audit_kernel(variants.find("krx-sfi+d"), files[0], files[1:])
    assert [len(file.findings) for file in report.files] == [1, 1]
