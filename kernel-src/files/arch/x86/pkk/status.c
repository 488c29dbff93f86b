// SPDX-License-Identifier: GPL-2.0
/* What root can see of PKK at work: /proc/pkk, and the log. */
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#include "scan.h"

/* More generous than the default, since each line is the only trace of a killed program. */
DEFINE_RATELIMIT_STATE(pkk_log_limit, 5 * HZ, 200);

atomic_long_t pkk_counters[PKK_COUNTERS];

static int show_counters(struct seq_file *out, void *unused)
{
	static const char * const names[PKK_COUNTERS] = {
		[PKK_SCANNED_PAGES]		= "scanned_pages",
		[PKK_WATCHPOINT_TRAPS]		= "watchpoint_traps",
		[PKK_STEPS]			= "steps",
		[PKK_SUPERVISOR_CODE_PAGES]	= "supervisor_code_pages",
	};
	int i;

	for (i = 0; i < PKK_COUNTERS; i++)
		seq_printf(out, "%s %ld\n", names[i], atomic_long_read(&pkk_counters[i]));
	return 0;
}

static int __init create_proc_files(void)
{
	struct proc_dir_entry *folder = proc_mkdir("pkk", NULL);

	if (folder) {
		proc_create_single("counters", 0400, folder, show_counters);
		proc_create("blacklist", 0600, folder, &pkk_blacklist_ops);
	}
	return 0;
}
fs_initcall(create_proc_files);
