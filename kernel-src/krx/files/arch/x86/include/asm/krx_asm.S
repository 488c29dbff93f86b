/* SPDX-License-Identifier: GPL-2.0 */
/* The macros of asm/krx_asm.h for files of assembly. */

/* "ja" back to the limit's low byte, which is 0xcc. It needs no %bnd0. */
.macro KRX_COMPARE reg:req
#ifdef CONFIG_KRX_RANGE_CHECKS
	cmpq	$krx_limit, \reg
	.byte	0x77, 0xfa
#endif
.endm

.macro KRX_BNDCU reg:req
	.set .Lkrx_number, 0
	.irp name, %rax, %rcx, %rdx, %rbx, %rsp, %rbp, %rsi, %rdi, %r8, %r9, %r10, %r11, %r12, %r13, %r14, %r15
	.ifc \reg, \name
	.byte	0xf2
	.if .Lkrx_number >= 8
	.byte	0x41
	.endif
	.byte	0x0f, 0x1a, 0xc0 + (.Lkrx_number & 7)
	.endif
	.set .Lkrx_number, .Lkrx_number + 1
	.endr
.endm

/*
 * Covers the reads near \reg, and those of a loop that reads as it advances:
 * the gap below the code is not mapped. It may change the flags.
 */
.macro KRX_CHECK reg:req
#ifdef CONFIG_KRX_MPX
	KRX_BNDCU \reg
#else
	KRX_COMPARE \reg
#endif
.endm

.macro KRX_CHECK_SUM base:req, index:req, scale:req, scratch:req
#ifdef CONFIG_KRX_RANGE_CHECKS
	leaq	(\base, \index, \scale), \scratch
	KRX_CHECK \scratch
#endif
.endm

/* bndmov krx_bounds(%rip), %bnd0. QEMU 7.2 skips the displacement twice, so a NOP follows. */
.macro KRX_LOAD_BOUNDS
#ifdef CONFIG_KRX_MPX
	.byte	0x66, 0x0f, 0x1a, 0x05
	.long	krx_bounds - . - 4
	.byte	0x0f, 0x1f, 0x40, 0x00
#endif
.endm
