/* SPDX-License-Identifier: GPL-2.0 */
/* The sequences of <asm/pkk_jit.h>, as data: each is a byte with its size, and then the code. */
#include <linux/linkage.h>
#include <asm/pkk_asm.h>

	.section .rodata, "a"

SYM_DATA_START(pkk_jit_before_call)
	.byte	.Lbefore_call_end - . - 1
#ifdef CONFIG_PKK_SHADOW_STACK
	/* A program's frame ends with LEAVE, so %rbp is control data too. */
#ifdef CONFIG_PKK_SHADOW_SWO
	cmpq	%r10, PKK_SHADOW_OFFSET(%rsp)
	jne	1f
	cmpq	%rbp, PKK_SHADOW_OFFSET + 8(%rsp)
	je	2f
#endif
1:	PKK_PUSH_SCRATCH
	PKK_SET_LOW PKK_LOW_WRITE_SHADOW
	movq	%r10, PKK_SHADOW_OFFSET + 3*8(%rsp)
	movq	%rbp, PKK_SHADOW_OFFSET + 4*8(%rsp)
	movw	$PKK_LOW_KERNEL, %ax
	PKK_WRPKRU PKK_LOW_KERNEL
	PKK_POP_SCRATCH
2:	leaq	5(%rip), %r10
#endif
.Lbefore_call_end:
SYM_DATA_END(pkk_jit_before_call)

SYM_DATA_START(pkk_jit_after_call)
	.byte	.Lafter_call_end - . - 1
#ifdef CONFIG_PKK_SHADOW_STACK
	PKK_LOAD_RETURN
	movq	PKK_SHADOW_OFFSET + 8(%rsp), %rbp
#endif
.Lafter_call_end:
SYM_DATA_END(pkk_jit_after_call)

SYM_DATA_START(pkk_jit_return)
	.byte	.Lreturn_end - . - 1
#ifdef CONFIG_PKK_PLUGIN
	PKK_RET
#endif
.Lreturn_end:
SYM_DATA_END(pkk_jit_return)

SYM_DATA_START(pkk_jit_check_rcx)
	.byte	.Lcheck_rcx_end - . - 1
	PKK_CHECK_TARGET rcx
.Lcheck_rcx_end:
SYM_DATA_END(pkk_jit_check_rcx)

SYM_DATA_START(pkk_jit_check_rdx)
	.byte	.Lcheck_rdx_end - . - 1
	PKK_CHECK_TARGET rdx
.Lcheck_rdx_end:
SYM_DATA_END(pkk_jit_check_rdx)
