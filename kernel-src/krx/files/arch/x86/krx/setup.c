// SPDX-License-Identifier: GPL-2.0
/*
 * kR^X, after Pomonis, Petsios, Keromytis, Polychronakis and Kemerlis, "Kernel
 * Protection Against Just-In-Time Code Reuse", 2019.
 */
#include <linux/init.h>
#include <linux/printk.h>
#include <linux/string_choices.h>
#include <linux/stringify.h>

#include "internal.h"

#ifdef CONFIG_KRX_RANGE_CHECKS
#define LEVEL	" level=" __stringify(CONFIG_KRX_LEVEL)
#else
#define LEVEL	""
#endif

#ifdef CONFIG_KRX_SEGMENTS
#define SEGMENTS	" segments=on"
#else
#define SEGMENTS	""
#endif

static int __init krx_init(void)
{
	krx_require_mpx();
	/* An instruction that writes what it reads has no check. */
	if (!rodata_enabled)
		pr_warn("rodata=off has no effect: code has to be read-only\n");
	rodata_enabled = true;

	pr_notice("layout=on" SEGMENTS " range-checks=%s mpx=%s%s shuffle=%s xor-keys=%s decoys=%s\n",
		  str_on_off(IS_ENABLED(CONFIG_KRX_RANGE_CHECKS)),
		  str_on_off(IS_ENABLED(CONFIG_KRX_MPX)), LEVEL,
		  str_on_off(IS_ENABLED(CONFIG_KRX_SHUFFLE)),
		  str_on_off(IS_ENABLED(CONFIG_KRX_XOR_KEYS)),
		  str_on_off(IS_ENABLED(CONFIG_KRX_DECOYS)));
	return 0;
}
early_initcall(krx_init);
