/* SPDX-License-Identifier: GPL-2.0 */
/* The macros of <asm/pkk_asm.h>. */

/*
 * Writes %eax to PKRU. Ring 3 can jump to any WRPKRU in the kernel, and a
 * hijacked branch can reach one with any %eax, so check the ring and the low
 * half afterwards. %edx must be zero. Clobbers %rcx and the flags.
 */
.macro PKK_WRPKRU low:req clear_ecx=1
	.if \clear_ecx
	xorl	%ecx, %ecx
	.endif
	wrpkru
	movq	%cs, %rcx
	testb	$3, %cl
	je	.Lpkk_in_ring0_\@
.Lpkk_trap_\@:
	ud2
.Lpkk_in_ring0_\@:
	cmpw	$\low, %ax
	jne	.Lpkk_trap_\@
.endm

/* Changes the kernel's keys and leaves the user's. Clobbers %rax, %rcx, %rdx. */
.macro PKK_SET_LOW low:req
	xorl	%ecx, %ecx
	rdpkru
	movw	$\low, %ax
	PKK_WRPKRU \low, clear_ecx=0
.endm

.macro PKK_PUSH_SCRATCH
	pushq	%rax
	pushq	%rcx
	pushq	%rdx
.endm

.macro PKK_POP_SCRATCH
	popq	%rdx
	popq	%rcx
	popq	%rax
.endm

/* Puts this function's return address into the shadow of (%rsp). */
.macro PKK_SAVE_RETURN
#ifdef CONFIG_PKK_SHADOW_STACK
#ifdef CONFIG_PKK_SHADOW_SWO
	cmpq	%r10, PKK_SHADOW_OFFSET(%rsp)
	je	.Lpkk_saved_\@
#endif
	PKK_PUSH_SCRATCH
	PKK_SET_LOW PKK_LOW_WRITE_SHADOW
	movq	%r10, PKK_SHADOW_OFFSET + 3*8(%rsp)
	movw	$PKK_LOW_KERNEL, %ax
	PKK_WRPKRU PKK_LOW_KERNEL
	PKK_POP_SCRATCH
.Lpkk_saved_\@:
#endif
.endm

.macro PKK_LOAD_RETURN
#ifdef CONFIG_PKK_SHADOW_STACK
	movq	PKK_SHADOW_OFFSET(%rsp), %r10
#endif
.endm

/* With a shadow stack, kernel code never gets its %r10 back from the stack. */
.macro PKK_POP_R10 keep_return:req
	.if \keep_return && IS_ENABLED(CONFIG_PKK_SHADOW_STACK)
	addq	$8, %rsp
	.else
	popq	%r10
	.endif
.endm

/* Nor its %r11, where that carries the way back from a shared write. */
.macro PKK_POP_R11 keep_return:req
	.if \keep_return && IS_ENABLED(CONFIG_PKK_SHARED_WRITES)
	addq	$8, %rsp
	.else
	popq	%r11
	.endif
.endm

.macro PKK_CHECK_TARGET reg:req
#ifdef CONFIG_PKK_SMEP
	btq	$63, %\reg
	jb	. + 4
	ud2
#endif
.endm

/* A call from code that has no return address of its own, such as an entry. */
.macro PKK_CALL target:req
#ifdef CONFIG_PKK_SHADOW_STACK
	leaq	.Lpkk_return_\@(%rip), %r10
#endif
	call	\target
.Lpkk_return_\@:
.endm

/* A call from a function. */
.macro PKK_NESTED_CALL target:req
	PKK_SAVE_RETURN
	PKK_CALL \target
	PKK_LOAD_RETURN
.endm

.macro PKK_INDIRECT_CALL reg:req
	PKK_SAVE_RETURN
#ifdef CONFIG_PKK_SHADOW_STACK
	leaq	.Lpkk_return_\@(%rip), %r10
#endif
	PKK_CHECK_TARGET \reg
	call	*%\reg
.Lpkk_return_\@:
	PKK_LOAD_RETURN
.endm

/* Calls @target, with the macro @how, only on CPUs that have @feature. */
.macro PKK_CALL_IF how:req target:req feature:req
#ifdef CONFIG_PKK_SHADOW_STACK
	ALTERNATIVE "jmp .Lpkk_skip_\@", "", \feature
	\how \target
.Lpkk_skip_\@:
#else
	ALTERNATIVE "", "call \target", \feature
#endif
.endm
