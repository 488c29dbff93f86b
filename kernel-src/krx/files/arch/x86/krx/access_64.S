/* SPDX-License-Identifier: GPL-2.0 */
/* The one read in the kernel that has no range check. */
#include <linux/export.h>
#include <linux/linkage.h>
#include <asm/asm.h>

	.section .noinstr.text, "ax"

SYM_FUNC_START(krx_read_code)
	movq	%rdx, %rcx
1:	rep movsb
2:	movq	%rcx, %rax
	RET
	_ASM_EXTABLE(1b, 2b)
SYM_FUNC_END(krx_read_code)

/* For the checks of modules. The linker script defines it. */
EXPORT_SYMBOL(krx_limit)
