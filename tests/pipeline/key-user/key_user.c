// SPDX-License-Identifier: GPL-2.0
/* Uses each free spare key, rightly and wrongly, and logs what happened. */
#define pr_fmt(fmt) "key-user: " fmt

#include <linux/hrtimer.h>
#include <linux/module.h>
#include <linux/pkk_keys.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/cpu_entry_area.h>
#include <asm/irq_regs.h>

#define SIZE	SZ_1M
#define NR_KEYS	4

static char *data, *source;
static int in_window = 1;

static int stray_store(char *address)
{
	char byte = 7;

	pagefault_disable();
	__put_kernel_nofault(address, &byte, char, fault);
	pagefault_enable();
	return 0;
fault:
	pagefault_enable();
	return -EFAULT;
}

/* pkk_key_write() would oops, so this opens a key as it does. */
static int store_with_key_3_open(char *address)
{
	u32 user_keys = pkk_rdpkru() & PKK_USER_KEYS;
	int err = -EFAULT;
	char byte = 7;

	pagefault_disable();
	pkk_wrpkru(user_keys | PKK_LOW_WRITE_SPARE(3), PKK_LOW_WRITE_SPARE(3));
	__put_kernel_nofault(address, &byte, char, fault);
	err = 0;
fault:
	pkk_set_user_keys(user_keys);
	pagefault_enable();
	return err;
}

static enum hrtimer_restart tick(struct hrtimer *timer)
{
	struct pt_regs *regs = get_irq_regs();

	/* Half-way through the copy. */
	if (regs && regs->di - (unsigned long)data - 1 < SIZE - 1 && regs->cx)
		WRITE_ONCE(in_window, stray_store(data));
	hrtimer_forward_now(timer, NSEC_PER_MSEC);
	return HRTIMER_RESTART;
}

static void write_under_interrupts(int key)
{
	struct hrtimer timer;
	int i;

	migrate_disable();
	hrtimer_init_on_stack(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	timer.function = tick;
	hrtimer_start(&timer, NSEC_PER_MSEC, HRTIMER_MODE_REL_PINNED_HARD);
	for (i = 0; i < 1000 && READ_ONCE(in_window) == 1; i++)
		pkk_key_write(key, data, source, SIZE);
	hrtimer_cancel(&timer);
	migrate_enable();
	pr_info("interrupted in the window: stray store %d\n", in_window);
}

static int try_key(int key)
{
	int stray, other, err = pkk_key_protect(key, data, SIZE);
	char mark = key;
	bool written;

	if (err)
		return err;
	stray = stray_store(data);
	pkk_key_write(key, data, &mark, 1);
	written = data[0] == key;
	other = store_with_key_3_open(data);
	err = pkk_key_unprotect(data, SIZE);
	pr_info("key %d: stray store %d, own write %d, other key %d, after %d\n",
		key, stray, written, other, stray_store(data));
	return err;
}

static int __init use_keys(void)
{
	int keys[NR_KEYS], i, err = 0;

	data = vzalloc(SIZE);
	source = vzalloc(SIZE);
	if (!data || !source)
		return -ENOMEM;
	for (i = 0; i < NR_KEYS; i++)
		keys[i] = pkk_key_alloc();
	pr_info("keys %d %d %d %d, then %d\n", keys[0], keys[1], keys[2], keys[3], pkk_key_alloc());
	pr_info("refused: unaligned=%d not-ours=%d entry-area=%d unmapped=%d\n",
		pkk_key_protect(keys[0], data + 1, PAGE_SIZE),
		pkk_key_protect(PKK_KEY_SHADOW, data, PAGE_SIZE),
		pkk_key_protect(keys[0], get_cpu_entry_area(0), PAGE_SIZE),
		pkk_key_protect(keys[0], data + SIZE, PAGE_SIZE));
	for (i = 0; !err && i < NR_KEYS; i++)
		err = try_key(keys[i]);
	err = err ?: pkk_key_protect(keys[0], data, SIZE);
	if (!err)
		write_under_interrupts(keys[0]);
	return err;
}
module_init(use_keys);

MODULE_DESCRIPTION("A test of the spare keys");
MODULE_LICENSE("GPL");
