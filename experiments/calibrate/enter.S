/*
 * unsigned long enter(turns, seed, function, stack_top)
 *
 * Calls as the kernel's entry code does. A plain function ignores %r10.
 */
	.text
	.globl	enter
enter:
	pushq	%rbx
	movq	%rsp, %rbx
	movq	%rcx, %rsp
	leaq	1f(%rip), %r10
	call	*%rdx
1:	movq	%rbx, %rsp
	popq	%rbx
	ret
