// SPDX-License-Identifier: GPL-2.0
/* Stores one byte to the address that is written to its parameter, as a bug might. */
#include <linux/kstrtox.h>
#include <linux/module.h>

static int store(const char *text, const struct kernel_param *parameter)
{
	unsigned long address;
	int err = kstrtoul(text, 0, &address);

	if (!err) {
		pr_info("probe: touching %lx\n", address);
		WRITE_ONCE(*(char *)address, '#');
	}
	return err;
}
module_param_call(address, store, NULL, NULL, 0200);

MODULE_DESCRIPTION("A stray store, for a protection check");
MODULE_LICENSE("GPL");
