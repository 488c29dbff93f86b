/* SPDX-License-Identifier: GPL-2.0 */
/* What a module's code has to agree on with the kernel's. */
#ifndef _ASM_X86_PKK_VERMAGIC_H
#define _ASM_X86_PKK_VERMAGIC_H

#include <linux/stringify.h>
#include <asm/pkk_types.h>

#ifdef CONFIG_PKK_SMEP
#define PKK_VERMAGIC_SMEP	" smep"
#else
#define PKK_VERMAGIC_SMEP	""
#endif

#if PKK_SHADOW_PLANES > 1
#define PKK_VERMAGIC_PLANES	" planes=" __stringify(PKK_SHADOW_PLANES)
#else
#define PKK_VERMAGIC_PLANES	""
#endif

#ifdef CONFIG_PKK_TRAP_PADS
#define PKK_VERMAGIC_PADS	" pads"
#else
#define PKK_VERMAGIC_PADS	""
#endif

#ifdef CONFIG_PKK_HIDDEN_SHADOW
#define PKK_VERMAGIC_HIDDEN	" hidden"
#else
#define PKK_VERMAGIC_HIDDEN	""
#endif

#ifdef CONFIG_PKK_PAGE_TABLES
#define PKK_VERMAGIC_TABLES	" pt"
#else
#define PKK_VERMAGIC_TABLES	""
#endif

#define PKK_VERMAGIC	"pkk=" __stringify(PKK_LOW_KERNEL) PKK_VERMAGIC_SMEP	\
			PKK_VERMAGIC_PADS PKK_VERMAGIC_HIDDEN PKK_VERMAGIC_TABLES \
			" shadow=" __stringify(PKK_SHADOW_OFFSET) PKK_VERMAGIC_PLANES " "

#endif /* _ASM_X86_PKK_VERMAGIC_H */
