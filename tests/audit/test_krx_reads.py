"""The rule `reads`. Each case is the body of a function, in a kernel and in a module."""

from collections import defaultdict

import pytest

from iskios import variants
from iskios.audit import ReadCounts, audit_file, audit_kernel, count_reads

READ, INDEXED = "mov (%rdi), %rax", "mov 8(%rdi,%rsi,4), %rax"
CHECK_INDEXED = "lea 8(%rdi,%rsi,4), %r11; check r11"
BASE_OF_CPU = "mov %gs:this_cpu_off, %rcx"
BNDCU_RDI = "bndcu 0xc7"
SIXTEEN_WAYS = "".join(f"jz 2f; lea {8 * n}(%rbx), %rdi; jc 1f; 2: " for n in range(16))

GOOD = {
    "plain": f"check rdi; {READ}",
    "short_cmp": "check rax; mov (%rax), %rax",
    "high_register": "check r13; mov (%r13), %rax",
    "merged": "check rdi; mov 0x10000(%rdi), %rax; cmpb $0, -0x10000(%rdi); push 8(%rdi)",
    "lea": f"{CHECK_INDEXED}; {INDEXED}",
    "lea_of_base": "lea 0x4000000(%rdi), %rcx; check rcx; mov 0x4000008(%rdi), %rax",
    "lea_into_its_base": f"lea (%rdi,%rsi), %rdi; check rdi; {READ}",
    "saved": f"pushfq; push %r11; {CHECK_INDEXED}; pop %r11; popfq; {INDEXED}",
    "stack_index": "pushfq; push %rax; lea 24(%rsp,%rsi,8), %rax; check rax; pop %rax; popfq;"
    "mov 8(%rsp,%rsi,8), %rax",
    "array": "lea variable(,%rsi,8), %rcx; check rcx; mov variable+8(,%rsi,8), %rax",
    "two_arrays": "lea variable(%rsi), %rcx; check rcx; lea far_variable(%rsi), %rcx; check rcx;"
    "mov variable(%rsi), %rax; mov far_variable(%rsi), %rax",
    "per_cpu": f"{BASE_OF_CPU}; lea 8(%rcx,%rdi), %rcx; check rcx; mov %gs:8(%rdi), %rax",
    "per_cpu_indexed": "mov %gs:this_cpu_off(%rip), %rcx; lea (%rcx,%rdi), %rcx;"
    "lea counter(%rcx,%rsi,8), %rcx; check rcx; mov %gs:counter(%rdi,%rsi,8), %rax",
    "per_cpu_pointer": f"{BASE_OF_CPU}; lea (%rcx,%rdi), %rdx; check rdx; mov (%rcx,%rdi), %rax",
    "mpx_register": f"{BNDCU_RDI}; {READ}",
    "mpx_address": f"bndcu 0x44, 0xb7, 8; {INDEXED}",
    "mpx_per_cpu": f"{BASE_OF_CPU}; bndcu 0x44, 0xb1, 8; mov %gs:8(,%rsi,4), %rax",
    "mpx_bounds": "load_bnd0 krx_bounds; check rdi; xrstor (%rdi)",
    "copy": "check rdi; mov %rdi, %rbx; lea 64(%rbx), %rcx; xor %edi, %edi; mov (%rcx), %rax",
    "copy_of_index": f"{CHECK_INDEXED}; mov %rsi, %rbx; mov (%rdi,%rbx,4), %rax",
    "copy_of_rsp": "mov %rsp, %rbp; lea 8(%rsp), %rdi; mov 16(%rbp), %rax; mov (%rdi), %rax",
    "eight_ups": "check rdi; .rept 8; jz 1f; add $0x8000, %rdi; 1:; .endr; mov 0x10000(%rdi), %al",
    "eight_down": "check rdi; .rept 8; jz 1f; sub $0x7ff8, %rdi; 1:; .endr; push -0x10000(%rdi)",
    "many_ways": f"check rbx; {SIXTEEN_WAYS} mov %rbx, %rdi; 1: {READ}",
    "loop": f"check rdi; 1: {READ}; add $0x8000, %rdi; dec %rcx; jnz 1b",
    "loop_on_index": f"{CHECK_INDEXED}; 1: {INDEXED}; inc %rsi; loop 1b",
    "both_paths": f"jz 1f; check rdi; jmp 2f; 1: check rdi; 2: {READ}",
    "shuffled": f"jmp 2f; int3; 1: {READ}; ret; .fill 40, 1, 0xcc; 2: check rdi; jmp 1b",
    "unreached_shuffled": f"ret; 1: {READ}; ret; int3; check rdi; jmp 1b",
    "padded": f"check rdi; jmp 1f; .nops 7; 1: {READ}",
    "after_stop": f"check rdi; jz 1f; call stop; .nops 3; 1: {READ}",
    "after_panic": f"check rdi; jz 1f; call panic; 1: {READ}",
    "after_trap": f"check rdi; jz 1f; call leaf; int3; 1: {READ}",
    "after_warning": f"check rdi; warn; {READ}",
    "this_ip": f"check rdi; lea 0(%rip), %rax; {READ}",
    "serialised": f"check rdi; push $1f; iretq; 1: {READ}",
    "fixup_keeps": f"check rdi; 1: {READ}; ret; 2: mov 8(%rdi), %rax; fixup 1b, 2b",
    "static_branch": f"check rdi; jump_label 1f; ret; 1: {READ}",
    "detour": f'check rdi; jmp 1f; .pushsection .altinstr_aux, "ax"; 1: jmp 2f; .popsection;'
    f"2: {READ}",
    "alternative_reads": f'check rdi; alternative "nop", "{READ}"; {READ}',
    "alternative_checks": f'alternative "check rdi", "nop; check rdi"; {READ}',
    "alternative_array": 'alternative "", "lea variable(%rsi), %rcx; check rcx;'
    ' mov variable(%rsi), %rax"',
    "case": "jmp *%rax; 1: check rdi; mov (%rdi), %rax; pointer .rodata, 1b",
    "strings": "check rsi; rep movsb; check rsi; check rdi; repe cmpsb; check rdi; scasb",
    "call_through": "check rdi; call *8(%rdi)",
    "writes": "incq (%rdi); xchg %rax, (%rsi); lock cmpxchg %rcx, (%rdx); bts %rax, (%rbx);"
    "mov %rax, (%rdi); rep stosb; pop (%rdi)",
    "stack": "mov 0x1000(%rsp), %rax; push 8(%rsp); pop %rax; popfq; leave",
    "non_reads": "lea (%rdi), %rax; nopl (%rdi); prefetcht0 (%rdi); prefetchw (%rdi);"
    "clflush (%rdi); clflushopt (%rdi); clwb (%rdi); invlpg (%rdi); monitor",
    "fixed": "mov variable, %rax; mov variable(%rip), %rax; mov %gs:counter, %rax; mov -8, %eax",
    "bit_number": "check rdi; btq $3, (%rdi)",
    "key_applied": "mov (%rsp), %rax; xor key(%rip), %rax",
    "key_load": "mov key(%rip), %r11; xor %r11, (%rsp)",
}

UNCHECKED = {
    "no_check": READ,
    "check_comes_late": f"{READ}; check rdi",
    "wrong_register": f"check rsi; {READ}",
    "no_ja": f"cmp $krx_limit, %rdi; {READ}",
    "ja_elsewhere": f"cmp $krx_limit, %rdi; ja 1f; 1: {READ}",
    "clobbered": f"check rdi; mov %rsi, %rdi; {READ}",
    "clobbered_in_part": f"check rdi; mov %sil, %dil; {READ}",
    "clobbered_maybe": f"check rdi; cmovz %rsi, %rdi; {READ}",
    "clobbered_in_secret": "check rdx; rdtsc; mov (%rdx), %rax",
    "clobbered_by_loop": "check rcx; 1: loop 1b; mov (%rcx), %rax",
    "chased": f"check rdi; mov (%rdi), %rdi; {READ}",
    "added_register": f"check rdi; add %rsi, %rdi; {READ}",
    "added_symbol": f"check rdi; add $variable, %rdi; {READ}",
    "spilled": f"check rdi; push %rdi; pop %rdi; {READ}",
    "path_around": f"jz 1f; check rdi; 1: {READ}",
    "back_edge": f"check rdi; 1: {READ}; mov %rax, %rdi; jnz 1b",
    "call_between": "check rbx; call leaf; mov (%rbx), %rax",
    "call_on_one_path": f"check rdi; jz 1f; call leaf; 1: {READ}",
    "call_of_retpoline": f"check rdi; jz 1f; call retpoline; 1: {READ}",
    "static_call": f"check rdi; jz 1f; call __SCT__hook; 1: {READ}",
    "warning_goes_on": f"check rdi; jz 1f; mov %rsi, %rdi; warn; 1: {READ}",
    "far_displacement": "check rdi; mov 0x100034(%rdi), %rax",
    "far_below": "check rdi; mov -0x1000000(%rdi), %rax",
    "far_on_stack": "mov 0x100000(%rsp), %rax",
    "drift": f"check rdi; .rept 33; add $0x8000, %rdi; .endr; {READ}",
    "drift_in_loop": f"check rdi; 1: inc %rdi; jnz 1b; {READ}",
    "drift_down_in_loop": f"check rdi; 1: dec %rdi; jnz 1b; {READ}",
    "drift_past_read": f"check rdi; 1: jz 2f; {READ}; 2: add $8, %rdi; jmp 1b",
    "drift_of_index": f"{CHECK_INDEXED}; add $0x40000, %rsi; {INDEXED}",
    "drift_of_copy": f"lea 0x100000(%rsp), %rdi; {READ}",
    "drift_on_fixup": f"check rdi; 1: {READ}; ret; 2: add $8, %rdi; jmp 1b; fixup 1b, 2b",
    "drift_when_masked": "check rdi; 1: vmovdqu32 (%rdi), %zmm0 {%k1}; add $64, %rdi; jmp 1b",
    "drift_on_prefetch": f"check rdi; 1: prefetcht0 (%rdi); add $64, %rdi; jnz 1b; {READ}",
    "only_base": f"check rdi; {INDEXED}",
    "wrong_scale": f"lea 8(%rdi,%rsi,2), %r11; check r11; {INDEXED}",
    "index_clobbered": f"{CHECK_INDEXED}; mov %rdx, %rsi; {INDEXED}",
    "index_changed_first": f"lea 8(%rdi,%rsi,4), %r11; neg %rsi; check r11; {INDEXED}",
    "scratch_changed": f"lea 8(%rdi,%rsi,4), %r11; shr %r11; check r11; {INDEXED}",
    "scratch_is_index": f"lea 8(%rdi,%rsi,4), %rsi; check rsi; {INDEXED}",
    "narrow_lea": f"lea 8(%rdi,%rsi,4), %r11d; check r11; {INDEXED}",
    "stack_index_unchecked": "mov (%rsp,%rsi,8), %rax",
    "stack_switched": "lea (%rsp,%rsi), %rax; check rax; pop %rsp; mov (%rsp,%rsi), %rax",
    "other_array": "lea variable(%rsi), %rcx; check rcx; mov far_variable(%rsi), %rax",
    "per_cpu_without_base": "check rdi; mov %gs:(%rdi), %rax",
    "per_cpu_other_variable": "mov %gs:counter, %rcx; lea (%rcx,%rdi), %rcx; check rcx;"
    "mov %gs:(%rdi), %rax",
    "per_cpu_swapped": f"{BASE_OF_CPU}; lea (%rcx,%rdi), %rcx; check rcx; swapgs;"
    "mov %gs:(%rdi), %rax",
    "mpx_other_bound": f"bndcu 0xcf; {READ}",
    "mpx_lower_bound": f".byte 0xf3, 0x0f, 0x1a, 0xc7; {READ}",
    "fixup_skips_check": f"1: wrmsr; check rdi; 2: {READ}; fixup 1b, 2b",
    "fixup_sets_register": f"check rdi; 1: wrmsr; ret; 2: {READ}; fixup 1b, 2b, 0x711",
    "fixup_of_string": "check rsi; 1: rep movsb; ret; 2: mov (%rsi), %al; fixup 1b, 2b",
    "static_branch_around": f"jump_label 1f; check rdi; 1: {READ}",
    "alternative_unchecked": f'alternative "nop", "{READ}"',
    "alternative_drops_check": f'alternative "check rdi", "nop"; {READ}',
    "alternative_clobbers": f'check rdi; alternative "nop", "pop %rdi"; {READ}',
    "alternatives_combined": 'check rdi; check rbx; alternative "", "pop %rbx";'
    f'alternative "", "mov %rbx, %rdi"; {READ}',
    "case_of_table": f"jz 2f; check rdi; 1: {READ}; 2: jmp *%rax; pointer .rodata, 1b",
    "label_in_data": f"jz 2f; check rdi; 1: {READ}; 2: jmp *%rax; pointer .data, 1b",
    "label_in_register": f"lea 1f(%rip), %rax; jz 2f; check rdi; 1: {READ}; 2: jmp *%rax",
    "label_as_constant": f"mov $1f, %rax; jz 2f; check rdi; 1: {READ}; 2: jmp *%rax",
    "called_label": f"call 1f; check rdi; 1: {READ}",
    "global_label": f"check rdi; .globl global_label.in; global_label.in: {READ}",
    "unreached": f"check rdi; ret; {READ}",
    "unreached_loop": f"ret; 1: {READ}; jmp 1b",
    "string_source": "check rdi; rep movsb",
    "string_second": "check rsi; cmpsb",
    "string_again": "check rsi; rep movsb; rep movsb",
    "jump_through": "jmp *(%rdi)",
    "push_through": "push (%rdi)",
}

ASTRAY, UNCHECKABLE = "does not land on an instruction", "no check can confine"
# Each body, and words of its finding.
BAD = {name: (body, "no range check covers") for name, body in UNCHECKED.items()} | {
    "wrong_limit": ("check rdi, krx_limit+0x200000", ASTRAY),
    "other_symbol": ("check rdi, variable", ASTRAY),
    "narrow_cmp": (".byte 0x81, 0xff; .long 0x812fffcc; .byte 0x77, 0xfa", ASTRAY),
    "branch_to_ja": ("jz 1f; cmp $krx_limit, %rdi; 1: .byte 0x77, 0xfa", ASTRAY),
    "hidden_read": ("jmp 1f + 1; 1: mov $0xc3078b48, %eax", ASTRAY),
    "hidden_from_fixup": ("1: mov $0xc3078b48, %eax; fixup 1b, 1b+1", ASTRAY),
    "hidden_case": ("1: mov $0xc3078b48, %eax; pointer .rodata, 1b+1", "into the middle"),
    "undecodable": (".byte 0x06, 0x90", "no instruction"),
    "bit_offset": ("check rdi; bt %rax, (%rdi)", UNCHECKABLE),
    "bit_offset_fixed": ("bt %rax, variable(%rip)", UNCHECKABLE),
    "bit_offset_on_stack": ("bt %rax, (%rsp)", UNCHECKABLE),
    "table_look_up": ("check rbx; xlatb", UNCHECKABLE),
    "gather": ("check rdi; vpgatherdd %xmm2, (%rdi,%xmm1,4), %xmm0", UNCHECKABLE),
    "user_segment": ("mov %fs:8, %rax", "%fs"),
    "code_from_rip": ("mov leaf(%rip), %rax", "it reads"),
    "code_absolute": ("mov leaf, %rax", "it reads"),
    "code_constant": ("mov 0xffffffffa0000000, %rax", "it reads"),
    "secret_table": ("mov fixups(%rip), %eax", "it reads"),
    "key_in_part": ("mov key(%rip), %eax", "only a 64-bit mov"),
    "key_compared": ("cmp key(%rip), %rax", "only a 64-bit mov"),
    "bounds_from_elsewhere": ("load_bnd0 variable", "%bnd0"),
    "bounds_made": (".byte 0xf3, 0x0f, 0x1b, 0x07", "%bnd0"),
    "bounds_copied": (".byte 0x66, 0x0f, 0x1b, 0xc8", "%bnd0"),
}


@pytest.fixture(scope="module", params=["kernel", "module"])
def form(request):
    return request.param


@pytest.fixture(scope="module")
def problems(assemble_krx, form):
    bodies = GOOD | {name: body for name, (body, _) in BAD.items()}
    found = defaultdict(list)
    for finding in audit_file(assemble_krx(bodies, form), ["reads"]).findings:
        found[finding.symbol.removesuffix(".in")].append(finding.problem)
    return found


def test_good_code_has_no_finding(assemble_krx, form):
    report = audit_file(assemble_krx(GOOD, form), ["layout", "reads"])
    assert report.passed, str(report)
    assert report.files[0].checked["reads"] > len(GOOD)


@pytest.mark.parametrize("name", BAD)
def test_bad_code_is_found(problems, name):
    assert any(BAD[name][1] in problem for problem in problems[name]), problems[name]


def test_an_unchecked_read_proves_nothing(assemble_krx, form):
    assert len(audit_file(assemble_krx({"f": f"{READ}; {READ}"}, form), ["reads"]).findings) == 2


def test_only_a_kernel_has_its_init_code_skipped(assemble_krx, form):
    file = assemble_krx({"f": f'ret; .section .init.text, "ax"; {READ}'}, form)
    assert audit_file(file, ["reads"]).passed == (form == "kernel")


def test_a_module_cannot_bring_its_own_limit(assemble_krx):
    module = assemble_krx({"f": f"check rdi; {READ}; .data; krx_limit: .text"}, "module")
    assert len(audit_file(module, ["reads"]).findings) == 2


@pytest.mark.parametrize(
    ("variant", "at_fault"),
    [("krx-sfi", {"mpx", "keys"}), ("krx-sfi+x", {"mpx"}), ("krx-mpx", {"keys"})],
)
def test_mpx_and_keys_must_be_declared(assemble_krx, form, variant, at_fault):
    bodies = {"sfi": GOOD["plain"], "mpx": GOOD["mpx_register"], "keys": GOOD["key_load"]}
    report = audit_kernel(variants.find(variant), assemble_krx(bodies, form))
    assert {finding.symbol for finding in report.findings} == at_fault


def test_the_counts(assemble_krx, form):
    names = ("merged", "lea", "saved", "lea_into_its_base", "mpx_address", "fixed")
    file = assemble_krx({name: GOOD[name] for name in names}, form)
    counts = ReadCounts(
        reads_needing_check=7,
        reads_needing_none=4,
        checks=5,
        checks_with_lea=2,
        checks_saving_flags=1,
        reads_at_fixed_address=4,
    )
    assert count_reads(file) == counts
    report = audit_file(file, ["reads"])
    assert report.as_json()["files"][0]["read_counts"] == vars(counts)
    assert "7 reads need a check and 4 need none; 5 checks, 2 with a lea, 1 inside" in str(report)


def test_other_rules_report_no_counts(good_kernel):
    (file,) = audit_file(good_kernel).as_json()["files"]
    assert list(file) == ["path", "checked", "findings", "excepted"]


def test_only_the_kernel_may_have_the_routine_that_reads_code(assemble_krx, form):
    report = audit_file(assemble_krx({"krx_read_code": "rep movsb"}, form), ["reads"])
    assert report.passed == (form == "kernel")


def test_a_marker_on_freed_code_is_no_way_in(assemble_krx):
    body = f"""mov $marker, %rcx; check rdi; jmp marker; 1: {READ}; ret
        .pushsection .init.text, "ax"; marker: jmp 1b; .popsection"""
    file = assemble_krx({"f": body, "control": READ}, "kernel")
    assert {finding.symbol for finding in audit_file(file, ["reads"]).findings} == {"control"}
