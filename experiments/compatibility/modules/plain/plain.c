// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

static int __init plain_init(void)
{
	pr_info("plain: loaded\n");
	return 0;
}
module_init(plain_init);

static void __exit plain_exit(void)
{
}
module_exit(plain_exit);

MODULE_DESCRIPTION("A module from outside the tree");
MODULE_LICENSE("GPL");
