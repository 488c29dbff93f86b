/* SPDX-License-Identifier: GPL-2.0 */
/* Range checks for the assembly that the plugin cannot see into. */
#ifndef _ASM_X86_KRX_ASM_H
#define _ASM_X86_KRX_ASM_H

#ifdef __ASSEMBLY__
#include <asm/krx_asm.S>
#else

#ifdef CONFIG_KRX_RANGE_CHECKS
#define ASM_KRX_CHECK(reg)	"cmpq $krx_limit, " reg "; .byte 0x77, 0xfa\n\t"
#else
#define ASM_KRX_CHECK(...)	""
#endif

#ifdef CONFIG_KRX_MPX
#define ASM_KRX_LOAD_BOUNDS	".byte 0x66, 0x0f, 0x1a, 0x05; .long krx_bounds - . - 4; " \
				".byte 0x0f, 0x1f, 0x40, 0x00\n\t"
#else
#define ASM_KRX_LOAD_BOUNDS	""
#endif

#endif /* __ASSEMBLY__ */
#endif /* _ASM_X86_KRX_ASM_H */
