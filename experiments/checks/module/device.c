// SPDX-License-Identifier: GPL-2.0
/*
 * /dev/iskios-probe: its one ioctl takes a buffer with "PROBE [ARGUMENT]" and
 * leaves the answer there. It lets root read and write any kernel address, so
 * this module is for throw-away guests only.
 *
 * No lock is held around a probe, because many of them end in an oops.
 */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/uaccess.h>

#include "probes.h"

#define MESSAGE_SIZE	512

static const struct {
	const char *name;
	probe_t *run;
} probes[] = {
	{ "address", probe_address },
	{ "alias", probe_alias },
	{ "backtrace", probe_backtrace },
	{ "bug", probe_bug },
	{ "copy", probe_copy },
	{ "first-return", probe_first_return },
	{ "follow-decoy", probe_follow_decoy },
	{ "interrupted-backtraces", probe_interrupted_backtraces },
	{ "leak-function", probe_leak_function },
	{ "leak-return", probe_leak_return },
	{ "overflow", probe_overflow },
	{ "pin", probe_pin },
	{ "read", probe_read },
	{ "read-by-assembly", probe_read_by_assembly },
	{ "read-by-bit", probe_read_by_bit },
	{ "read-by-memcpy", probe_read_by_memcpy },
	{ "read-nofault", probe_read_nofault },
	{ "realign", probe_realign },
	{ "stacked-returns", probe_stacked_returns },
	{ "static-call", probe_static_call },
	{ "static-key", probe_static_key },
	{ "static-key-in-use", probe_static_key_in_use },
	{ "store", probe_store },
	{ "unpin", probe_unpin },
	{ "warn", probe_warn },
#ifdef CONFIG_X86_64
	{ "call", probe_call },
	{ "count-nmis", probe_count_nmis },
	{ "enter-wrpkru", probe_enter_wrpkru },
	{ "evaluate", probe_evaluate },
	{ "fixup-r11", probe_fixup_r11 },
	{ "frame-in-transit", probe_frame_in_transit },
	{ "free-jit", probe_free_jit },
	{ "interrupt-window", probe_interrupt_window },
	{ "interrupted-cs", probe_interrupted_cs },
	{ "interrupted-frame", probe_interrupted_frame },
	{ "interrupted-pkru", probe_interrupted_pkru },
	{ "interrupted-r10", probe_interrupted_r10 },
	{ "interrupted-r11", probe_interrupted_r11 },
	{ "irq-stack-link", probe_irq_stack_link },
	{ "jit", probe_jit },
	{ "jump", probe_jump },
	{ "key", probe_key },
	{ "nmi-frame", probe_nmi_frame },
	{ "nmi-window", probe_nmi_window },
	{ "open-all-keys", probe_open_all_keys },
	{ "poke-wrpkru", probe_poke_wrpkru },
	{ "race", probe_race },
	{ "race-interrupts", probe_race_interrupts },
	{ "race-traps", probe_race_traps },
	{ "return", probe_return },
	{ "saved-stack-pointer", probe_saved_stack_pointer },
	{ "shadow-return", probe_shadow_return },
	{ "split", probe_split },
	{ "start-nmis", probe_start_nmis },
	{ "stop-nmis", probe_stop_nmis },
	{ "user-tables", probe_user_tables },
	{ "walk", probe_walk },
	{ "walk-damaged", probe_walk_damaged },
	{ "walk-programs", probe_walk_programs },
	{ "watched-frame", probe_watched_frame },
#else
	{ "read-by-es", probe_read_by_es },
	{ "read-by-fs", probe_read_by_fs },
	{ "read-by-ss", probe_read_by_ss },
#endif
};

static int run_request(char *request, struct seq_buf *answer)
{
	const char *name = strsep(&request, " ");
	unsigned long argument = 0;
	int i;

	if (request && kstrtoul(request, 0, &argument) && find_target(request, &argument)) {
		seq_buf_printf(answer, "'%s' is no number and no target", request);
		return -EINVAL;
	}
	for (i = 0; i < ARRAY_SIZE(probes); i++)
		if (!strcmp(name, probes[i].name))
			return probes[i].run(argument, answer);

	seq_buf_printf(answer, "there is no probe '%s'", name);
	return -EINVAL;
}

static long probe_ioctl(struct file *file, unsigned int command, unsigned long buffer)
{
	char *request __free(kfree) = strndup_user((char __user *)buffer, MESSAGE_SIZE);
	DECLARE_SEQ_BUF(answer, MESSAGE_SIZE);
	const char *text;
	int err;

	if (IS_ERR(request))
		return PTR_ERR(request);

	err = run_request(request, &answer);
	text = seq_buf_str(&answer);
	return copy_to_user((char __user *)buffer, text, strlen(text) + 1) ? -EFAULT : err;
}

static const struct file_operations probe_operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = probe_ioctl,
	.mmap = map_driver_page,
};

static struct miscdevice probe_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "iskios-probe",
	.fops = &probe_operations,
	.mode = 0600,
};

static int __init probe_init(void)
{
	slide_symbols();
	return misc_register(&probe_device);
}
module_init(probe_init);

static void __exit probe_exit(void)
{
	misc_deregister(&probe_device);
	if (IS_ENABLED(CONFIG_X86_64))
		stop_nmis();
	release_driver_pages();
}
module_exit(probe_exit);

MODULE_DESCRIPTION("Probes for the IskiOS protection checks");
MODULE_LICENSE("GPL");
