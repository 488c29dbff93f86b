// SPDX-License-Identifier: GPL-2.0
/* Built without kR^X's passes, which it shows by reading its own code. */
#include <linux/module.h>

static unsigned long code;
module_param(code, ulong, 0400);
MODULE_PARM_DESC(code, "Tells where this module's code is");

static bool reads = true;
module_param(reads, bool, 0);
MODULE_PARM_DESC(reads, "Whether to read that code");

static int unprotected_init(void)
{
	WRITE_ONCE(code, (unsigned long)unprotected_init);
	pr_info("unprotected: runs at %lx\n", code);
	if (reads)
		pr_info("unprotected: read %#x\n", *(u32 *)READ_ONCE(code));
	return 0;
}
module_init(unprotected_init);

static void unprotected_exit(void)
{
}
module_exit(unprotected_exit);

MODULE_DESCRIPTION("A module without range checks, for the IskiOS protection checks");
MODULE_LICENSE("GPL");
