/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Macros that keep interrupt frames and saved stack pointers on the shadow.
 *
 * The CPU pushes every frame on a stack that only it can write. The frame of
 * kernel code goes from there to the shadow, and IRET takes it from the shadow.
 */

#ifdef CONFIG_PKK_INTERRUPT_STATE

#define PKK_IST		PER_CPU_VAR(cpu_tss_rw + TSS_ist + 8 * PKK_IST_INDEX)

/* Copies the words that the CPU pushed. Clobbers %rcx. */
.macro PKK_COPY_FRAME from:req from_base:req to:req to_base:req
	.irp word, RIP, CS, EFLAGS, RSP, SS
	movq	\from + \word(\from_base), %rcx
	movq	%rcx, \to + \word(\to_base)
	.endr
.endm

/*
 * Gives %rbx the place where the frame would be without an IST. Below it, an
 * INT3 leaves room for the call that it may have to emulate.
 */
.macro PKK_FIND_FRAME vector:req
	movq	RSP(%rsp), %rbx
	andq	$-16, %rbx
	.if \vector == X86_TRAP_BP
	subq	$PTREGS_SIZE + 6 * 8, %rbx
	.else
	subq	$PTREGS_SIZE, %rbx
	.endif
	.if \vector == X86_TRAP_PF
	/*
	 * If that very page or its shadow is missing, the stack has overflowed.
	 * The report then starts on this stack, clear of any further frames.
	 */
	testb	$1, ORIG_RAX(%rsp)
	jnz	.Lpkk_found_\@
	movq	%cr2, %rax
	leaq	-PKK_SHADOW_OFFSET(%rax), %rcx
	xorq	%rbx, %rax
	xorq	%rbx, %rcx
	shrq	$PAGE_SHIFT, %rax
	jz	.Lpkk_overflow_\@
	shrq	$PAGE_SHIFT, %rcx
	jnz	.Lpkk_found_\@
	/* The handler knows only the guard page below a stack. */
	movq	%rbx, %cr2
.Lpkk_overflow_\@:
	leaq	-2 * PKK_IST_STEP(%rsp), %rbx
.Lpkk_found_\@:
	.endif
.endm

.macro PKK_MOVE_FRAME
	movq	%rsp, %rsi
	movq	%rbx, %rdi
	movl	$PTREGS_SIZE / 8, %ecx
	rep movsq
.endm

/*
 * An NMI, #DB or #MC can interrupt the code that moves a frame. Neither a fault
 * nor a stray write in its handler may change that frame.
 */
.macro PKK_LOWER_IST
	subq	$PKK_IST_STEP, PKK_IST
	movq	%rsp, %rdi
	PKK_CALL pkk_save_frames_in_transit
.endm

.macro PKK_RAISE_IST
	movq	%rsp, %rdi
	PKK_CALL pkk_restore_frames_in_transit
	addq	$PKK_IST_STEP, PKK_IST
.endm

.macro PKK_TEST_FROM_USER
	testb	$3, PKK_SHADOW_OFFSET + CS(%rsp)
.endm

.macro PKK_CLEAR_IOPL flags:req
	andq	$~X86_EFLAGS_IOPL, \flags
.endm

/*
 * The user's PKRU cannot read the shadow. Only entry code has it, and what
 * interrupts that runs on a private stack, so the frame can go back there.
 */
.macro PKK_RETURN_TO_ENTRY_CODE
	cmpw	$PKK_LOW_USER, %r12w
	jne	.Lpkk_not_entry_code_\@
	PKK_COPY_FRAME PKK_SHADOW_OFFSET, %rsp, 0, %rsp
	movl	%r12d, %eax
	xorl	%edx, %edx
	PKK_WRPKRU PKK_LOW_USER
	POP_REGS keep_return=1
	addq	$8, %rsp
	jmp	.Lnative_iret
.Lpkk_not_entry_code_\@:
.endm

/*
 * An NMI returns through a copy above pt_regs, which a nested NMI may turn into
 * a call of repeat_nmi at any time. So a copy that differs is not mended but
 * made just that, and repeat_nmi mends it from pt_regs.
 */
.macro PKK_CHECK_NMI_FRAME
	PKK_COPY_FRAME PKK_SHADOW_OFFSET, %rsp, 0, %rsp
	xorl	%eax, %eax
	.irp word, RIP, CS, EFLAGS, RSP, SS
	movq	\word(%rsp), %rcx
	xorq	5*8 + \word(%rsp), %rcx
	orq	%rcx, %rax
	.endr
	jz	.Lpkk_unchanged_\@
	leaq	RIP(%rsp), %rax
	movq	$__KERNEL_DS, 5*8 + SS(%rsp)
	movq	%rax, 5*8 + RSP(%rsp)
	movq	$X86_EFLAGS_FIXED, 5*8 + EFLAGS(%rsp)
	movq	$__KERNEL_CS, 5*8 + CS(%rsp)
	movq	$repeat_nmi, 5*8 + RIP(%rsp)
.Lpkk_unchanged_\@:
.endm

/* Gives %r8 the seat of @task. */
.macro PKK_FIND_SEAT task:req
	movl	TASK_pkk_seat(\task), %r8d
	andl	$PKK_SEATS - 1, %r8d
	shlq	$PKK_SEAT_SHIFT, %r8
	addq	pkk_seats(%rip), %r8
	cmpq	\task, (%r8)
	je	. + 4
	ud2
.endm

/* From the task %rdi to the task %rsi. A task mostly sleeps where it last did. */
.macro PKK_SWITCH_STACK
	PKK_FIND_SEAT %rdi
	cmpq	%rsp, 8(%r8)
	je	.Lpkk_seated_\@
	PKK_SET_LOW PKK_LOW_WRITE_SHADOW
	movq	%rsp, 8(%r8)
	movw	$PKK_LOW_KERNEL, %ax
	PKK_WRPKRU PKK_LOW_KERNEL
.Lpkk_seated_\@:
	PKK_FIND_SEAT %rsi
	movq	8(%r8), %rsp
.endm

#else /* CONFIG_PKK_INTERRUPT_STATE */

.macro PKK_LOWER_IST
.endm
.macro PKK_RAISE_IST
.endm
.macro PKK_CLEAR_IOPL flags:req
.endm
.macro PKK_CHECK_NMI_FRAME
.endm

.macro PKK_TEST_FROM_USER
	testb	$3, CS(%rsp)
.endm

.macro PKK_SWITCH_STACK
	movq	TASK_threadsp(%rsi), %rsp
.endm

#endif /* CONFIG_PKK_INTERRUPT_STATE */
