/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How assembly returns when the compiler plugin is in use. LEA takes the place
 * of the compiler's ADD, because some helpers return a result in ZF.
 */
#ifndef _ASM_X86_PKK_RET_H
#define _ASM_X86_PKK_RET_H

/* For the module loader, which refuses what has this section. */
#if defined(MODULE) && !defined(PKK_PLUGIN_LOADED) && !defined(__ASSEMBLY__)
asm(".pushsection .pkk_unconverted, \"\"; .byte 0; .popsection");
#endif

#ifdef CONFIG_PKK_PLUGIN
#ifdef __ASSEMBLY__
#include <asm/pkk_ret.S>
#else /* __ASSEMBLY__ */

#undef ASM_RET
#ifdef CONFIG_PKK_SHADOW_STACK
#define ASM_RET	"leaq 8(%rsp), %rsp; jmp *%r10\n\t"
#else
#define ASM_RET	"movq (%rsp), %r10; btq $63, %r10; jb . + 4; ud2\n\t" \
		"leaq 8(%rsp), %rsp; jmp *%r10\n\t"
#endif

#endif /* __ASSEMBLY__ */
#endif /* CONFIG_PKK_PLUGIN */
#endif /* _ASM_X86_PKK_RET_H */
