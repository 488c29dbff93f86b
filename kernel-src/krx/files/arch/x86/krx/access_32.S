/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The only ways past the limit of the data segments. An interrupt saves %es and
 * loads the usual one, so nothing else runs with the wide segment.
 */
#include <linux/linkage.h>
#include <asm/asm.h>
#include <asm/krx_32.h>

	.section .noinstr.text, "ax"

.macro WIDEN_ES
	pushl	%es
	pushl	$GDT_ENTRY_KRX_CODE * 8
	popl	%es
.endm

SYM_FUNC_START(krx_read_code)
	pushl	%esi
	pushl	%edi
	movl	%eax, %edi
	movl	%edx, %esi
1:	rep movsb %cs:(%esi), %es:(%edi)
2:	movl	%ecx, %eax
	popl	%edi
	popl	%esi
	RET
	_ASM_EXTABLE(1b, 2b)
SYM_FUNC_END(krx_read_code)

SYM_FUNC_START(krx_write_code)
	pushl	%esi
	pushl	%edi
	movl	%eax, %edi
	movl	%edx, %esi
	WIDEN_ES
	rep movsb
	popl	%es
	popl	%edi
	popl	%esi
	RET
SYM_FUNC_END(krx_write_code)

SYM_FUNC_START(krx_clear_code)
	pushl	%edi
	movl	%eax, %edi
	movl	%edx, %ecx
	xorl	%eax, %eax
	WIDEN_ES
	rep stosb
	popl	%es
	popl	%edi
	RET
SYM_FUNC_END(krx_clear_code)
