/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The function tracer's trampoline, in place of kernel/ftrace_64.S.
 *
 * It runs before the traced function has saved its %r10, so the plugin passes
 * the trampoline's own return address in %r11. A tracer sees the arguments, but
 * cannot change where either of them returns to.
 */
#include <linux/export.h>
#include <linux/linkage.h>
#include <asm/asm-offsets.h>
#include <asm/ftrace.h>
#include <asm/pkk_asm.h>
#include <asm/ptrace.h>
#include <asm/unwind_hints.h>

	.text

SYM_FUNC_START(ftrace_stub)
	RET
SYM_FUNC_END(ftrace_stub)

/* With the plugin, objtool has turned each call to this into a NOP. */
SYM_FUNC_START(__fentry__)
#ifdef CONFIG_PKK_PLUGIN
	ud2
#else
	RET
#endif
SYM_FUNC_END(__fentry__)
EXPORT_SYMBOL(__fentry__)

SYM_CODE_START(ftrace_caller)
SYM_INNER_LABEL(ftrace_regs_caller, SYM_L_GLOBAL)
	UNWIND_HINT_FUNC
	PKK_SAVE_RETURN
	subq	$FRAME_SIZE, %rsp
	movq	%rax, RAX(%rsp)
	movq	%rcx, RCX(%rsp)
	movq	%rdx, RDX(%rsp)
	movq	%rsi, RSI(%rsp)
	movq	%rdi, RDI(%rsp)
	movq	%r8, R8(%rsp)
	movq	%r9, R9(%rsp)
	movq	%rbp, RBP(%rsp)
	leaq	FRAME_SIZE + 8(%rsp), %rax
	movq	%rax, RSP(%rsp)
	/* Marks the registers as partial. */
	movq	$0, CS(%rsp)

	movq	FRAME_SIZE(%rsp), %rdi
	movq	%rdi, RIP(%rsp)
	subq	$MCOUNT_INSN_SIZE, %rdi		/* ip */
	movq	(%rax), %rsi			/* parent_ip */
	movq	function_trace_op(%rip), %rdx
	movq	%rsp, %rcx

#ifdef CONFIG_PKK_SHADOW_STACK
	movq	%r11, %r10
	PKK_SAVE_RETURN
	leaq	1f(%rip), %r10
#endif
SYM_INNER_LABEL(ftrace_call, SYM_L_GLOBAL)
SYM_INNER_LABEL(ftrace_regs_call, SYM_L_GLOBAL)
	call	ftrace_stub
#ifdef CONFIG_PKK_SHADOW_STACK
1:	PKK_LOAD_RETURN
	movq	%r10, %r11
#else
	movq	FRAME_SIZE(%rsp), %r11
#endif

	movq	RAX(%rsp), %rax
	movq	RCX(%rsp), %rcx
	movq	RDX(%rsp), %rdx
	movq	RSI(%rsp), %rsi
	movq	RDI(%rsp), %rdi
	movq	R8(%rsp), %r8
	movq	R9(%rsp), %r9
	addq	$FRAME_SIZE, %rsp
#ifdef CONFIG_PKK_PLUGIN
	PKK_LOAD_RETURN
	addq	$8, %rsp
	UNWIND_HINT_FUNC
	PKK_CHECK_TARGET r11
	jmp	*%r11
#else
	RET
#endif
SYM_INNER_LABEL(ftrace_caller_end, SYM_L_GLOBAL)
SYM_INNER_LABEL(ftrace_regs_caller_end, SYM_L_GLOBAL)
	int3
SYM_CODE_END(ftrace_caller)
