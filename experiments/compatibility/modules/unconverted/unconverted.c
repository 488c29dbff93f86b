// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

/* With a shadow stack, this call would never come back. */
static int __init unconverted_init(void)
{
	return module_refcount(THIS_MODULE) < 0;
}
module_init(unconverted_init);

MODULE_DESCRIPTION("A module that its Kbuild file keeps from the compiler plugin");
MODULE_LICENSE("GPL");
