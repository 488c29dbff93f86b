/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The writes that compiled code shares. __pkk_save_<plane>_<word> puts %r10 on
 * the shadow of its caller's stack, that many words above the caller's %rsp, and
 * returns to %r11. It keeps every register but %r10 and the flags.
 *
 * A hijacked branch can reach one, as it can an inline write. So neither the
 * address nor the value may come from a register that can hold data.
 */
#include <linux/linkage.h>
#include <asm/pkk_asm.h>

/* In a batch of page table accesses, the key of those may be open too. */
.macro SET_LOW low:req
#ifdef CONFIG_PKK_PAGE_TABLES
	movw	$\low, %ax
#else
	xorl	$(PKK_LOW_KERNEL ^ PKK_LOW_WRITE_SHADOW), %eax
#endif
.endm

	.section .noinstr.text, "ax"

.macro SHARED_WRITE plane:req word:req
SYM_FUNC_START(__pkk_save_\plane\()_\word)
	PKK_PUSH_SCRATCH
	xorl	%ecx, %ecx
	rdpkru
	SET_LOW PKK_LOW_WRITE_SHADOW
	PKK_WRPKRU PKK_LOW_WRITE_SHADOW, clear_ecx=0
	/* Past the three pushes and the call's own word. */
	movq	%r10, PKK_PLANE_OFFSET(\plane) + (4 + \word) * 8(%rsp)
	SET_LOW PKK_LOW_KERNEL
	PKK_WRPKRU PKK_LOW_KERNEL
	PKK_POP_SCRATCH
	/* objtool and the unwinder know only returns through %r10. */
	movq	%r11, %r10
	PKK_CHECK_TARGET r10
	RET
SYM_FUNC_END(__pkk_save_\plane\()_\word)
.endm

.irp plane, 0, 1, 2, 3, 4
.if \plane < PKK_SHADOW_PLANES
.irp word, 0, 1, 2, 3, 4, 5, 6, 7
	SHARED_WRITE \plane, \word
.endr
.endif
.endr
