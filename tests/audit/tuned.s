# Follows good.s, with one of everything that the tuned shadow stack adds.

.set PLANE, SHADOW - 4096

.macro routine plane, word, slip=0, stored=r10, shut=0xffec, dropped=8, back=r11
	.globl __pkk_save_\plane\()_\word
function __pkk_save_\plane\()_\word
	push %rax; push %rcx; push %rdx
	xor %ecx, %ecx; rdpkru; mov $0xffcc, %ax; wrpkru; guard 0xffcc
.Lopen_\plane\()_\word:
	mov %\stored, SHADOW + \plane * PLANE + 8 * \word + 32 + \slip(%rsp)
	mov $\shut, %ax; xor %ecx, %ecx; wrpkru; guard \shut
	pop %rdx; pop %rcx; pop %rax
	mov %\back, %r10; check r10 # the way back
	lea \dropped(%rsp), %rsp; jmp *%r10
.endm

.macro calls target=leaf
	lea 4f(%rip), %r10; call \target
4:
.endm

.macro write plane, word
	lea 4f(%rip), %r11; call __pkk_save_\plane\()_\word
4:
.endm

.macro shared plane, word, slip=0
	cmp %r10, SHADOW + \plane * PLANE + 8 * \word + \slip(%rsp); je 5f
	write \plane, \word
5:
.endm

.macro inline plane, word
	save SHADOW+\plane*PLANE+8*\word, SHADOW+\plane*PLANE+8*\word+8
.endm

.macro load plane, word
	mov SHADOW + \plane * PLANE + 8 * \word(%rsp), %r10
.endm

.macro switch table
	mov \table(,%rdi,8), %r11; check r11; jmp *%r11
.endm

	.text
# It has no caller, so it may save a destroyed %r10. The next function's reloads are not its own.
function starts_cpu
	calls
	save; calls; reload
	ud2 # the end of starts_cpu

function once
	test %rdi, %rdi; jz .Lonce_unsaved # early way out
	push %rbx; sub $16, %rsp # once's frame
	shared 2, 3 # for once
.Lonce_loop:
	calls # first in once
	push %rax; push %rax; calls; add $16, %rsp # stack arguments
	dec %ebx; jnz .Lonce_loop
	js .Lonce_tail
.Lonce_reload:
	load 2, 3 # in once
	add $16, %rsp; pop %rbx
.Lonce_unsaved:
	return
.Lonce_tail:
	pop %rax; lea 8(%rsp), %rsp
	load 2, 1 # before the tail call
	pop %rbx; jmp leaf

function twice
	push %rbx
	inline 1, 0 # first in twice
	calls
	load 1, 0 # between the saves
	write 3, 1 # second in twice
	calls
	load 3, 1 # last in twice
	pop %rbx; return

# Plane 0 and word 0, like the per-call form, but too far apart for its proof.
function far_apart
	# before far_apart's save
	save
	calls
	.nops 600
	calls # last in far_apart
	reload
	return

# Its frame cannot be followed, so it keeps the per-call form.
function copies_rsp
	mov %rsp, %rax; mov %rax, %rsp
	shared 0, 0 # first in copies_rsp
.Lcopies_saved:
	calls
	reload # between the calls
	write 0, 0; calls; reload
	return

.macro save_both above=0
	xor %ecx, %ecx; rdpkru; xor $0x20, %eax; wrpkru; guard 0xffcc
	mov %r10, SHADOW+\above(%rsp); mov %rbp, SHADOW+\above+8(%rsp)
	xor %ecx, %ecx; xor $0x20, %eax; wrpkru; guard 0xffec
.endm

function realigns
	push %rbp; mov %rsp, %rbp; and $-16, %rsp # realigns' frame
	save_both
1:	calls # in realigns
	jnz 1b
	.nops 600
	reload; mov SHADOW+8(%rsp), %rbp # both come back
	mov %rbp, %rsp; pop %rbp; return

function pushes_first
	push %rbp; mov %rsp, %rbp
	and $-16, %rsp
	push %rax; save_both 8 # over an argument
	calls; add $8, %rsp # drops the argument
	reload; mov SHADOW+8(%rsp), %rbp # after the argument
	mov %rbp, %rsp; pop %rbp; return

function switches
	js 1f
	switch .Lshallow
1:	jz .Lindirect_tail
	push %rbx; push %rbp
	inline 1, 2; calls
	load 1, 2 # before the jump table
	switch .Ldeep
	.p2align 4
.Ldeep_case:
	shared 1, 2 # in the deep case
	calls
.Ldeep_reload:
	load 1, 2
.Ldeep_end:
	pop %rbp; pop %rbx; return
.Lshallow_case:
	inline 1, 0; calls; load 1, 0 # in the shallow case
	return
.Lindirect_tail:
	check rax; jmp *%rax

# Its jump does not show which table it uses.
function computed_goto
	push %rbx; mov (%rsi), %rax; check rax; jmp *%rax
.Lcomputed:
	inline 2, 1; calls; load 2, 1 # after the computed goto
	pop %rbx; return

function side_exits
	push %rbx
.Learly_branch:
	.nops 5
	shared 2, 1
.Llate_branch:
	.nops 5
	calls
.Lfault:
	mov (%rdi), %rax
	alternative "nop", "pushf; pop %rax" # balanced
	alternative "jmp .Lfeature_test", "", padding=0
.Lwarning:
	ud2
	calls # after the warning
.Lside_saved:
	load 2, 1
.Lside_unsaved:
	pop %rbx; return
	entry __jump_table, .Learly_branch, .Lside_unsaved, 0, 0 # before the save
	entry __jump_table, .Llate_branch, .Lside_saved, 0, 0 # after the save
	entry __ex_table, .Lfault, .Lside_saved, 0 # while saved
	entry __bug_table, .Lwarning, .Lwarning, 0x00010008

function visits_irq_stack
	push %rbx
	shared 2, 1
	mov %rsp, (%r11); mov %r11, %rsp
	calls; calls # on the IRQ stack
	pop %rsp # home again
	load 2, 1
	pop %rbx; return

function serialises
	inline 3, 0; calls
	mov %ss, %eax; push %rax; push %rsp; addq $8, (%rsp); pushf; mov %cs, %eax; push %rax
	push $1f; iretq # to the next instruction
1:	load 3, 0
	return

function may_panic
	jz 1f
	push %rbx; shared 2, 1; calls; jnz 2f
	load 2, 1; pop %rbx; return
2:	calls panic # while saved
	.p2align 4
1:	return

# The reload after the panic serves another path.
function panics_unsaved
	push %rbx; jz 1f
	shared 2, 1; calls; jmp 2f
1:	calls panic # before another path's reload
2:	load 2, 1; pop %rbx; return

# The compiler did not know that this callee never returns.
function hopeful
	push %rbx; shared 2, 1
	calls stop
	load 2, 1; pop %rbx; return

# An overridden weak function follows this one, without its symbol.
function gives_up
	calls panic
	.size gives_up, . - gives_up
	.p2align 4
	push %rbx; switch .Lweak
.Lweak_case:
	shared 2, 1; calls; load 2, 1 # in the weak function
	pop %rbx; return

	.section .init.text, "ax"
	.globl _einittext
_einittext:

	.section .altinstr_aux, "ax"
.Lfeature_test:
	jnz .Lwarning
	jmp .Lside_saved # from the feature test

	.section .rodata, "a"
	.p2align 3
.Lshallow:
	.quad .Lshallow_case
.Lweak:
	.quad .Lweak_case
.Ldeep:
	.quad .Ldeep_case, .Ldeep_end # deep cases
	.quad leaf, .Lcomputed

	.section .noinstr.text, "ax"
.ifndef IS_MODULE
	routine 0, 0
	routine 1, 2
	routine 2, 1
	routine 2, 3 # for once
	routine 3, 1
.endif
