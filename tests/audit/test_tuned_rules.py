"""Saves that last, shared writes and spread slots: each way to break them gives its finding."""

import pytest

from iskios import variants
from iskios.audit import audit_file, audit_kernel
from iskios.errors import UsageError

SAVE, FRAME = "shared 2, 3 # for once", "push %rbx; sub $16, %rsp # once's frame"
CALL, RELOAD = "calls # first in once", "load 2, 3 # in once"
ARGUMENTS = "push %rax; push %rax; calls; add $16, %rsp # stack arguments"
EARLY = "jz .Lonce_unsaved # early way out"
FIRST, SECOND = "inline 1, 0 # first in twice", "write 3, 1 # second in twice"
ROUTINE, LEAF = "routine 2, 3 # for once", "lea 1(%rdi), %rax # leaf's body"
PER_CALL = "shared 0, 0 # first in copies_rsp"
BOTH = "reload; mov SHADOW+8(%rsp), %rbp # both come back"
COMPARE = "cmp %r10, SHADOW+2*PLANE+24(%rsp)"
WITH_RBP = (
    "xor %ecx, %ecx; rdpkru; xor $0x20, %eax; wrpkru; guard 0xffcc\n"
    "mov %r10, SHADOW+8(%rsp); mov %rbp, SHADOW+16(%rsp)\n"
    "xor %ecx, %ecx; xor $0x20, %eax; wrpkru; guard 0xffec"
)
UNSAVED, DESTROYED, UNKNOWN = "no intact save", "not reloaded", "%rsp is not known"
ABOVE, STRAY = "above the function's frame", "not the end of an intact save"

# The text to replace, its replacement, the symbol at fault, and words of the finding.
DAMAGE = [
    # Return addresses
    (CALL, "call leaf", "once", "no return address"),
    (CALL, "lea stop(%rip), %r10; call leaf", "once", "passes stop"),
    (CALL, "jz 1f; lea 2f(%rip), %r10; 1: call leaf; 2:", "once", "between the return address"),
    # Uses of a destroyed %r10
    (RELOAD, "", "once", DESTROYED),
    (RELOAD, "jz 1f; load 2, 3; 1:", "once", DESTROYED),
    ("load 2, 1 # before the tail call", "", "once", DESTROYED),
    ("load 1, 2 # before the jump table", "", "switches", DESTROYED),
    ("load 1, 0 # between the saves", "", "twice", DESTROYED),
    (FIRST, f"calls; {FIRST}", "twice", DESTROYED),
    (SAVE, f"write 2, 3; {SAVE}", "once", DESTROYED),
    (SAVE, f"xor %r10d, %r10d; {SAVE}", "once", "used as a return address"),
    (SAVE, f"{SAVE}\njz 1f; jmp 2f; 1: add $16, %rsp; pop %rbx; return; 2:", "once", DESTROYED),
    ("# before far_apart's save", "calls", "far_apart", DESTROYED),
    ("ud2 # the end of starts_cpu", "return", "starts_cpu", DESTROYED),
    ("# before direct", "lea 1f(%rip), %r10; call leaf; 1: jmp twice", "direct", DESTROYED),
    ("push $1f; iretq", "push $leaf; iretq", "serialises", DESTROYED),
    ("load 2, 1 # in the weak function", "", "gives_up", DESTROYED),
    ("reload # between the calls", "", "copies_rsp", DESTROYED),
    ("calls panic # while saved", "calls", "may_panic", DESTROYED),
    (".Lside_saved, 0, 0 # after", ".Lside_unsaved, 0, 0 #", "side_exits", DESTROYED),
    (".Lside_saved, 0 # while", ".Lside_unsaved, 0 #", "side_exits", DESTROYED),
    ("jmp .Lside_saved # from", "jmp .Lside_unsaved #", "side_exits", DESTROYED),
    ("calls # after the warning", "jmp .Lside_unsaved", "side_exits", DESTROYED),
    # Paths without the save
    (SAVE, "", "once", UNSAVED),
    ("calls panic # before another", "calls #", "panics_unsaved", UNSAVED),
    (SAVE, "jz .Lonce_loop; shared 2, 3", "once", UNSAVED),
    (SAVE, "shared 2, 1", "once", UNSAVED),
    (SAVE, "shared 2, 3, slip=8", "once", UNSAVED),
    (RELOAD, "load 1, 3", "once", UNSAVED),
    (RELOAD, "load 2, 2", "once", UNSAVED),
    (RELOAD, "push %rax; load 2, 3; pop %rax", "once", UNSAVED),
    (FIRST, "save SHADOW+PLANE, SHADOW+PLANE+8, shut=0xffcc", "twice", UNSAVED),
    (FIRST, "mov %r10, SHADOW+PLANE(%rsp)", "twice", UNSAVED),
    (RELOAD, f"load 2, 3; mov %r10, SHADOW+2*PLANE+24(%rsp); {RELOAD}", "once", UNSAVED),
    (".Lside_unsaved, 0, 0 # before", ".Lside_saved, 0, 0 #", "side_exits", UNSAVED),
    (".Ldeep_end # deep cases", ".Ldeep_reload", "switches", UNSAVED),
    ("shared 1, 2 # in the deep case", "", "switches", UNSAVED),
    (EARLY, "jz .Lonce_reload", "once", UNKNOWN),
    (LEAF, "jz .Lonce_loop", "once", UNKNOWN),
    (SECOND, "calls .Lonce_loop", "once", UNKNOWN),
    (".Lonce_loop:", ".globl side_door; side_door: .Lonce_loop:", "side_door", UNKNOWN),
    (
        ".Lonce_reload:",
        "jmp 1f; inc %eax; 1: .Lonce_reload: jmp 1f; int3; cld; 1:",
        "once",
        UNKNOWN,
    ),
    (PER_CALL, "", "copies_rsp", UNSAVED),
    (PER_CALL, "shared 0, 0, slip=8", "copies_rsp", "without the save"),
    (PER_CALL, "jz .Lcopies_saved; shared 0, 0", "copies_rsp", "without the save"),
    (PER_CALL, "shared 0, 0; push %rax", "copies_rsp", "%rsp changes"),
    (PER_CALL, "shared 2, 1; load 2, 1; shared 0, 0", "copies_rsp", UNKNOWN),
    # Ways into a save
    (SAVE, f"jz 1f; {COMPARE}; 1: je 2f; write 2, 3; 2:", "once", "inside the save"),
    (SAVE, "jz 1f; lea 2f(%rip), %r11; 1: call __pkk_save_2_3; 2:", "once", "inside the save"),
    (FIRST, "jz . + 12; inline 1, 0", "twice", "inside the save"),
    (SAVE, "1: write 2, 3; entry __ex_table, 1b + 7, .Lonce_loop, 0", "once", "a patch or a fixup"),
    (
        SAVE,
        'alternative "lea 5(%rip), %r11", nop, padding=0; call __pkk_save_2_3',
        "once",
        "a patch or a fixup",
    ),
    (SAVE, "calls __pkk_save_2_3", "once", STRAY),
    (SAVE, "mov %rax, %r11; call __pkk_save_2_3", "once", STRAY),
    (SAVE, "lea stop(%rip), %r11; call __pkk_save_2_3", "once", STRAY),
    (LEAF, "jmp __pkk_save_2_3", "leaf", STRAY),
    # %rsp
    ("calls # last in far_apart", "add $8, %rsp; calls; sub $8, %rsp", "far_apart", UNSAVED),
    (CALL, "add $32, %rsp; sub $32, %rsp", "once", "%rsp has left the slot"),
    (ARGUMENTS, "push %rax; calls", "once", UNKNOWN),
    *(
        (CALL, change, "once", UNKNOWN)
        for change in (
            "mov %rbp, %rsp",
            "and $-16, %rsp",
            "sub %rax, %rsp",
            "add $0, %esp",
            "lea (%rsp,%rax), %rsp",
            "lea 0(%rbp), %rsp",
            "xchg %rsp, %rax",
            "xchg %rax, %rsp",
            "leave",
            "push %rax; pop %rsp",
        )
    ),
    ('"pushf; pop %rax" # balanced', "pushf", "side_exits", UNKNOWN),
    ("pop %rsp # home again", "", "visits_irq_stack", UNKNOWN),
    ("calls; calls # on the IRQ stack", "push %rax", "visits_irq_stack", UNKNOWN),
    # Realigned frames
    (BOTH, "reload", "realigns", "%rbp is saved with %r10, but not reloaded"),
    (BOTH, f"mov %rbp, %rsp; {BOTH}", "realigns", UNKNOWN),
    ("calls # in realigns", "and $-32, %rsp; calls", "realigns", UNKNOWN),
    ("and $-16, %rsp # realigns'", "and $16, %rsp #", "realigns", UNKNOWN),
    ("push %rbp; mov %rsp, %rbp; and", "mov %rsp, %rbp; and", "realigns", UNSAVED),
    ("save_both 8 # over", "save_both 16 #", "pushes_first", "%rbp may go with it only"),
    ("save_both 8 # over", "save_both PLANE+8 #", "pushes_first", "%rbp may go with it only"),
    ("save_both 8 # over", "save_both 0 #", "pushes_first", "%rsp changes between"),
    ("calls; add $8, %rsp # drops", "inline 0, 2; calls; add $8, %rsp #", "pushes_first", UNSAVED),
    ("; mov SHADOW+8(%rsp), %rbp # after", " #", "pushes_first", "but not reloaded"),
    # Slots
    (FRAME, "sub $16, %rsp", "once", ABOVE),
    (FRAME, "push %rbx; sub $20, %rsp", "once", "not a whole word"),
    (SECOND, f"inline 1, 2; {SECOND}", "twice", ABOVE),
    (SECOND, f"write 2, 3; load 1, 0; {SECOND}", "twice", ABOVE),
    (SECOND, f"inline 5, 0; {SECOND}", "twice", "in no plane"),
    (SECOND, f"save SHADOW-8, SHADOW; {SECOND}", "twice", "in no plane"),
    (SECOND, f"{WITH_RBP}; {SECOND}", "twice", "%rbp may go with it only"),
    ("load 3, 1 # last in twice", "load 3, 2", "twice", ABOVE),
    ("shared 1, 2 # in the deep case", "shared 2, 3; load 2, 3; shared 1, 2", "switches", ABOVE),
    ("inline 1, 0; calls; load 1, 0 # in", "inline 1, 1; calls; load 1, 1 #", "switches", ABOVE),
    ("inline 2, 1; calls; load 2, 1 #", "inline 2, 2; calls; load 2, 2 #", "computed_goto", ABOVE),
]
ROUTINE_DAMAGE = [
    (ROUTINE, "routine 2, 3, slip=8", "another slot than its name says"),
    (ROUTINE, "routine 2, 3, slip=PLANE", "another slot than its name says"),
    (ROUTINE, "routine 2, 3, stored=rax", "not an intact write"),
    (ROUTINE, "routine 2, 3, shut=0xffcc", "not an intact write"),
    (ROUTINE, "routine 2, 3, back=rax", "not an intact write"),
    (ROUTINE, "routine 2, 3, dropped=16", "not an intact write"),
    (ROUTINE, "function __pkk_save_2_3; return", "not an intact write"),
    (LEAF, "jz .Lopen_2_3", "a branch from leaf lands inside the routine"),
]


@pytest.fixture(scope="module")
def tuned(assemble):
    return lambda changes=None, form="kernel": assemble(changes, form, more=["tuned.s"])


def with_planes(word):
    variant = variants.find("pkk+ss-swo")
    return variant.model_copy(update={"boot": f"{variant.boot} {word}"})


@pytest.mark.parametrize("form", ["kernel", "module"])
@pytest.mark.parametrize("offset", ["20480", "36864"])
def test_the_undamaged_binary_passes(tuned, form, offset):
    path = tuned({"20480": offset}, form)
    assert audit_file(path).findings == []
    assert audit_kernel(with_planes("planes=4"), path).findings == []


@pytest.mark.parametrize("form", ["kernel", "module"])
@pytest.mark.parametrize(("old", "new", "symbol", "words"), DAMAGE)
def test_damage_is_found(tuned, form, old, new, symbol, words):
    findings = audit_file(tuned({old: new}, form), ["calls", "r10"]).findings
    assert any(f.symbol == symbol and words in f.problem for f in findings), findings


@pytest.mark.parametrize(
    ("load", "passes"), [("SHADOW(%rsp)", True), ("SHADOW+8(%rsp)", False), ("(%rdi)", False)]
)
def test_only_its_shadow_may_mend_the_way_back_from_the_irq_stack(tuned, load, passes):
    way_back = f"mov {load}, %rax; pop %rsp; cmp %rax, %rsp; cmovne %rax, %rsp"
    assert audit_file(tuned({"pop %rsp # home again": way_back}), ["calls", "r10"]).passed == passes


@pytest.mark.parametrize(("old", "new", "words"), ROUTINE_DAMAGE)
def test_a_damaged_routine_is_found(tuned, old, new, words):
    findings = audit_file(tuned({old: new}), ["calls"]).findings
    assert any(f.symbol == "__pkk_save_2_3" and words in f.problem for f in findings), findings


def test_a_routine_checks_its_way_back_where_branches_are_checked(tuned):
    kernel = tuned({"; check r10 # the way back": ""})
    assert audit_file(kernel, ["calls", "r10"]).passed
    assert not audit_file(kernel, ["branches", "calls"]).passed


def test_a_module_cannot_bring_a_false_routine(tuned):
    module = tuned({".ifndef IS_MODULE": "routine 2, 3, slip=8\n.if 0"}, "module")
    assert [f.symbol for f in audit_file(module).findings] == ["__pkk_save_2_3"]


def test_no_byte_of_a_routine_can_change_unnoticed(tuned):
    kernel = tuned()
    good = kernel.read_bytes()
    start = good.index(bytes.fromhex("505152 31c9"))
    end = good.index(bytes.fromhex("41ffe2"), start) + 3
    # The guards check what these MOVs put into %ax.
    free = {i + n for i in range(start, end) if good.startswith(b"\x66\xb8", i) for n in (2, 3)}
    for index in sorted(set(range(start, end)) - free):
        kernel.write_bytes(good[:index] + bytes([good[index] ^ 1]) + good[index + 1 :])
        assert not audit_file(kernel, ["calls"]).passed, f"byte {index - start}"


def test_a_jump_table_is_a_way_into_the_per_call_form_too(tuned):
    changes = {"reload # after direct": ".Lcase: reload", ".quad leaf, ": ".quad .Lcase, "}
    (finding,) = audit_file(tuned(changes)).findings
    assert (finding.symbol, finding.problem[:12]) == ("direct", "a jump table")


@pytest.mark.parametrize("form", ["kernel", "module"])
@pytest.mark.parametrize("word", ["", "planes=3"])
def test_a_variant_has_only_the_planes_that_it_declares(tuned, form, word):
    findings = audit_kernel(with_planes(word), tuned(form=form)).findings
    assert any(f.symbol == "twice" and "in no plane" in f.problem for f in findings)


def test_a_bare_kernel_has_the_planes_of_its_routines(tuned):
    changes = {SECOND: f"inline 4, 0; {SECOND}"}
    assert [f.symbol for f in audit_file(tuned(changes)).findings] == ["twice"]
    assert audit_file(tuned(changes | {ROUTINE: "routine 2, 3; routine 4, 0"})).passed
    assert not audit_file(tuned({ROUTINE: "routine 2, 3; routine 5, 0"})).passed


@pytest.mark.parametrize("word", ["planes=0", "planes=6", "planes=four"])
def test_an_impossible_number_of_planes_is_refused(good_kernel, word):
    with pytest.raises(UsageError, match=word):
        audit_kernel(with_planes(word), good_kernel)


def test_a_module_must_use_the_planes_of_its_kernel(tuned):
    same, other = (tuned({"20480": offset}, "module") for offset in ("20480", "36864"))
    report = audit_kernel(with_planes("planes=4"), tuned(), [same, other])
    assert [bool(file.findings) for file in report.files] == [False, False, True]


@pytest.mark.parametrize(("plane", "distance"), [(0, 36864), (1, 36864), (1, 69632), (3, 69632)])
def test_a_bare_module_may_use_a_single_slot(toolchain, plane, distance):
    source = f"""
        .type f, @function
    f:  push %rbx; lea 1f(%rip), %r11; call __pkk_save_{plane}_1
    1:  mov {distance + 8}(%rsp), %r10; add $16, %rsp; jmp *%r10
    """
    assert audit_file(toolchain("clang-22 -c in.s -o out", {"in.s": source})).findings == []
