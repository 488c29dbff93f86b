// SPDX-License-Identifier: GPL-2.0
/* A module with sequences that have no guard. Its parameters tell where pages.S has them. */
#include <linux/module.h>

#include "pages.h"

#define PUBLISH(name)							\
	static unsigned long name = (unsigned long)name##_page;		\
	module_param(name, ulong, 0400)

PUBLISH(clean);
PUBLISH(with_wrpkru);
PUBLISH(with_xrstor);
PUBLISH(relocated);

MODULE_DESCRIPTION("Unguarded code for the IskiOS protection checks");
MODULE_LICENSE("GPL");
