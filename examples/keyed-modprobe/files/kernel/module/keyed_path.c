// SPDX-License-Identifier: GPL-2.0
/* The kernel runs modprobe_path as root, so nothing but its sysctl should change it. */
#include <linux/init.h>
#include <linux/kmod.h>
#include <linux/mutex.h>
#include <linux/pkk_keys.h>
#include <linux/string.h>
#include <linux/sysctl.h>

#include "keyed_path.h"

static int key __ro_after_init;
static DEFINE_MUTEX(path_lock);

int proc_modprobe_path(const struct ctl_table *table, int write, void *buffer,
		       size_t *length, loff_t *position)
{
	struct ctl_table on_copy = *table;
	char copy[KMOD_PATH_LEN];
	int err;

	guard(mutex)(&path_lock);
	memcpy(copy, modprobe_path, sizeof(copy));
	on_copy.data = copy;
	err = proc_dostring(&on_copy, write, buffer, length, position);
	if (!err && write)
		pkk_key_write(key, modprobe_path, copy, sizeof(copy));
	return err;
}

static int __init protect_modprobe_path(void)
{
	key = pkk_key_alloc();
	if (key < 0 || pkk_key_protect(key, modprobe_path, PAGE_SIZE))
		panic("cannot put a key on modprobe_path");
	return 0;
}
core_initcall(protect_modprobe_path);
