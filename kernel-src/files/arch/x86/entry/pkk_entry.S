/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Macros that switch PKRU on the ways into and out of the kernel.
 *
 * Under the user's PKRU only supervisor pages can be reached: cpu_entry_area,
 * which holds the entry and IST stacks, and cpu_tss_rw.
 */
#include <asm/irq_vectors.h>
#include <asm/pkk_asm.h>
#include "pkk_frames.S"

#ifdef CONFIG_PKK

/* Entry code shuts the user's keys as a part of switching PKRU. */
#undef ASM_CLAC
#define ASM_CLAC

.macro PKK_LOAD_HIDDEN_OFFSET any_cpu
#ifdef CONFIG_PKK_HIDDEN_SHADOW
	movabsq	$PKK_SHADOW_OFFSET, %rax
	.if \any_cpu
SYM_INNER_LABEL(pkk_after_hidden_offset, SYM_L_GLOBAL)
	.endif
	movq	%rax, %dr3
#endif
.endm

/* Compiled code may run WRPKRU, so this precedes a CPU's first C function. */
.macro PKK_ENABLE any_cpu=0
	PKK_LOAD_HIDDEN_OFFSET \any_cpu
	movq	%cr4, %rax
	btsl	$X86_CR4_PKE_BIT, %eax
	movq	%rax, %cr4
	movl	$PKK_PKRU_KERNEL, %eax
	xorl	%edx, %edx
	PKK_WRPKRU PKK_LOW_KERNEL
.endm

/* Between these two the saved state can be written. %edx must be zero. */
.macro PKK_BEGIN_SAVING
#ifdef CONFIG_PKK_SHADOW_STACK
	movl	$PKK_PKRU_WRITE_SHADOW, %eax
	PKK_WRPKRU PKK_LOW_WRITE_SHADOW, clear_ecx=0
#else
	movl	$PKK_PKRU_KERNEL, %eax
	PKK_WRPKRU PKK_LOW_KERNEL, clear_ecx=0
#endif
.endm

.macro PKK_END_SAVING
#ifdef CONFIG_PKK_SHADOW_STACK
	movl	$PKK_PKRU_KERNEL, %eax
	PKK_WRPKRU PKK_LOW_KERNEL
#endif
.endm

/* Needs the kernel's GSBASE and a supervisor stack. */
.macro PKK_ENTER_FROM_USER keep_regs=1
	.if \keep_regs
	PKK_PUSH_SCRATCH
	.endif
	xorl	%ecx, %ecx
	rdpkru
#ifdef CONFIG_PKK_ENTRY_SKIP
	pushq	%rax
	movl	$PKK_PKRU_KERNEL, %eax
	PKK_WRPKRU PKK_LOW_KERNEL, clear_ecx=0
	popq	%rax
	movq	PER_CPU_VAR(pcpu_hot + X86_top_of_stack), %rcx
	cmpl	%eax, PKK_SHADOW_OFFSET(%rcx)
	je	.Lpkk_user_pkru_saved_\@
	xorl	%ecx, %ecx
#endif
	pushq	%rax
	PKK_BEGIN_SAVING
	popq	%rax
	movq	PER_CPU_VAR(pcpu_hot + X86_top_of_stack), %rcx
	movl	%eax, PKK_SHADOW_OFFSET(%rcx)
	PKK_END_SAVING
.Lpkk_user_pkru_saved_\@:
	.if \keep_regs
	PKK_POP_SCRATCH
	.endif
.endm

.macro PKK_ENTER_FROM_SYSCALL
	movq	PER_CPU_VAR(cpu_tss_rw + TSS_sp0), %rsp
	PKK_ENTER_FROM_USER
.endm

/* The word below %rsp says whether an NMI is running, and must stay as it is. */
.macro PKK_ENTER_FROM_USER_NMI
	subq	$8, %rsp
	PKK_ENTER_FROM_USER
	addq	$8, %rsp
.endm

/*
 * Needs the kernel's GSBASE and the entry stack. Also switches to the user's
 * page tables, which lack the saved PKRU but take the kernel's keys to reach.
 */
.macro PKK_EXIT_TO_USER
	PKK_PUSH_SCRATCH
	movq	PER_CPU_VAR(pcpu_hot + X86_top_of_stack), %rax
	movl	PKK_SHADOW_OFFSET(%rax), %eax
	orl	$PKK_LOW_USER, %eax
	SWITCH_TO_USER_CR3_NOSTACK scratch_reg=%rcx scratch_reg2=%rdx
	xorl	%edx, %edx
	PKK_WRPKRU PKK_LOW_USER
	PKK_POP_SCRATCH
.endm

/*
 * Saves the PKRU of interrupted kernel code: in %r12d, or with a shadow stack
 * in the shadow of pt_regs, along with %r10. %rsp points to pt_regs. That PKRU
 * can be the user's, since NMI, #MC, #DB and #DF also arrive in entry code.
 *
 * %r11 is the return address of a shared write, so it is kept too.
 * No instruction there faults, and the fixup of a fault may have to set %r11:
 * without @keep_r11, a zero says to take it from pt_regs.
 *
 * @frame points to where pt_regs will be while the handler runs.
 */
.macro PKK_SAVE_INTERRUPTED keep_r11=0 frame=%rsp
	xorl	%ecx, %ecx
	rdpkru
	movl	%eax, %r12d
#ifdef CONFIG_PKK_SHADOW_STACK
	PKK_BEGIN_SAVING
	movl	%r12d, PKK_SHADOW_OFFSET + ORIG_RAX(\frame)
	movq	%r10, PKK_SHADOW_OFFSET + R10(\frame)
#ifdef CONFIG_PKK_SHARED_WRITES
	.if \keep_r11
	movq	%r11, PKK_SHADOW_OFFSET + R11(\frame)
	.else
	movq	$0, PKK_SHADOW_OFFSET + R11(\frame)
	.endif
#endif
#ifdef CONFIG_PKK_INTERRUPT_STATE
	PKK_COPY_FRAME 0, %rsp, PKK_SHADOW_OFFSET, \frame
#endif
	PKK_END_SAVING
#else
	cmpl	$PKK_PKRU_KERNEL, %eax
	je	.Lpkk_unchanged_\@
	PKK_BEGIN_SAVING
.Lpkk_unchanged_\@:
#endif
.endm

/* One WRPKRU for each legal value, so that each is checked against a constant. */
.macro PKK_RESTORE_IF low:req done:req
	cmpw	$\low, %ax
	jne	.Lpkk_other_\@
	PKK_WRPKRU \low, clear_ecx=0
	jmp	\done
.Lpkk_other_\@:
.endm

/*
 * Undoes PKK_SAVE_INTERRUPTED, and pops the registers. With @to_shadow, a frame
 * that is kept on the shadow gets %rsp.
 */
.macro PKK_POP_INTERRUPTED_REGS to_shadow=0
#ifdef CONFIG_PKK_SHADOW_STACK
	movl	PKK_SHADOW_OFFSET + ORIG_RAX(%rsp), %r12d
	movq	PKK_SHADOW_OFFSET + R10(%rsp), %r10
#endif
#ifdef CONFIG_PKK_SHARED_WRITES
	movq	PKK_SHADOW_OFFSET + R11(%rsp), %r11
	testq	%r11, %r11
	cmovzq	R11(%rsp), %r11
#endif
#ifdef CONFIG_PKK_INTERRUPT_STATE
	.if \to_shadow
	PKK_RETURN_TO_ENTRY_CODE
	.endif
#endif
	xorl	%ecx, %ecx
	rdpkru
	cmpl	%eax, %r12d
	je	.Lpkk_restored_\@
	movl	%r12d, %eax
	PKK_RESTORE_IF PKK_LOW_USER, .Lpkk_restored_\@
#ifdef CONFIG_PKK_SHADOW_STACK
	PKK_RESTORE_IF PKK_LOW_WRITE_SHADOW, .Lpkk_restored_\@
#endif
#ifdef CONFIG_PKK_XOM
	PKK_RESTORE_IF PKK_LOW_READ_CODE, .Lpkk_restored_\@
#endif
#ifdef CONFIG_PKK_PAGE_TABLES
	PKK_RESTORE_IF PKK_LOW_TABLES, .Lpkk_restored_\@
#endif
#ifdef CONFIG_PKK_SPARE_KEYS
	.irp key, 3, 4, 5, 6, 7
	PKK_RESTORE_IF PKK_LOW_WRITE_SPARE(\key), .Lpkk_restored_\@
	.endr
#endif
	/* Also in place of a forbidden value, whose check needs a stack to fail on. */
	movw	$PKK_LOW_KERNEL, %ax
	PKK_WRPKRU PKK_LOW_KERNEL, clear_ecx=0
.Lpkk_restored_\@:
	POP_REGS keep_return=1
	.if \to_shadow && IS_ENABLED(CONFIG_PKK_INTERRUPT_STATE)
	addq	$PKK_SHADOW_OFFSET, %rsp
	.endif
.endm

/*
 * Calls error_entry() or paranoid_entry(). The call overwrites %r10, so the
 * registers are saved here and not there.
 */
.macro PKK_CALL_ENTRY func:req paranoid=0 vector=0
	PUSH_REGS
#ifndef CONFIG_PKK_SHADOW_STACK
	CLEAR_REGS
#endif
	.if !\paranoid
	testb	$3, CS(%rsp)
	jnz	.Lpkk_from_user_\@
	.endif
	.Lpkk_keep_r11 = \paranoid || \vector >= FIRST_EXTERNAL_VECTOR
#ifdef CONFIG_PKK_INTERRUPT_STATE
	.if !\paranoid
	/* error_entry() looks at the private frame, and returns %rbx. */
	PKK_FIND_FRAME \vector
	PKK_SAVE_INTERRUPTED .Lpkk_keep_r11, %rbx
	PKK_MOVE_FRAME
	CLEAR_REGS
	leaq	-PTREGS_SIZE(%rdi), %rbx
	jmp	.Lpkk_moved_\@
	.endif
#endif
	.if \paranoid || !IS_ENABLED(CONFIG_PKK_INTERRUPT_STATE)
	PKK_SAVE_INTERRUPTED .Lpkk_keep_r11
	.endif
.Lpkk_from_user_\@:
#ifdef CONFIG_PKK_SHADOW_STACK
	CLEAR_REGS
#endif
.Lpkk_moved_\@:
	PKK_CALL \func
	.if \paranoid
	PKK_LOWER_IST
	.endif
.endm

.macro PKK_BEGIN_ENTRY
	UNWIND_HINT_REGS offset=8
.endm

#else /* CONFIG_PKK */

.macro PKK_ENABLE any_cpu=0
.endm
.macro PKK_ENTER_FROM_USER keep_regs=1
.endm
.macro PKK_ENTER_FROM_SYSCALL
.endm
.macro PKK_ENTER_FROM_USER_NMI
.endm
.macro PKK_SAVE_INTERRUPTED
.endm

.macro PKK_POP_INTERRUPTED_REGS to_shadow=0
	POP_REGS
.endm

.macro PKK_CALL_ENTRY func:req paranoid=0
	call	\func
.endm

.macro PKK_BEGIN_ENTRY
	UNWIND_HINT_FUNC
	PUSH_AND_CLEAR_REGS save_ret=1
.endm

#endif /* CONFIG_PKK */
