// SPDX-License-Identifier: GPL-2.0
/* One read or store by the kernel. */
#include <linux/printk.h>
#include <linux/uaccess.h>

#include "probes.h"

int probe_address(unsigned long address, struct seq_buf *answer)
{
	return seq_buf_printf(answer, "%#lx", address);
}

int probe_alias(unsigned long address, struct seq_buf *answer)
{
	return probe_address(direct_map_alias(address), answer);
}

/* Lets the host tell a fault at this address from a fault anywhere else. */
void announce(unsigned long address)
{
	pr_info("probe: touching %0*lx\n", BITS_PER_LONG / 4, address);
}

int probe_read(unsigned long address, struct seq_buf *answer)
{
	announce(address);
	return seq_buf_printf(answer, "read %#x", READ_ONCE(*(u32 *)address));
}

int probe_store(unsigned long address, struct seq_buf *answer)
{
	announce(address);
	WRITE_ONCE(*(u32 *)address, 0x600dda7a);
	return seq_buf_printf(answer, "stored %#x", READ_ONCE(*(u32 *)address));
}

int probe_copy(unsigned long address, struct seq_buf *answer)
{
	u32 word;

	if (copy_from_user(&word, (void __user *)address, sizeof(word)))
		return seq_buf_printf(answer, "EFAULT");
	return seq_buf_printf(answer, "read %#x", word);
}

int probe_read_nofault(unsigned long address, struct seq_buf *answer)
{
	u32 word;
	long err = copy_from_kernel_nofault(&word, (void *)address, sizeof(word));

	/* The fault leaves no log, so the page's key has to name the cause. */
	if (IS_ENABLED(CONFIG_X86_64) && err == -EFAULT) {
		seq_buf_printf(answer, "EFAULT on a page with ");
		return probe_key(address, answer);
	}
	if (err == -ERANGE)
		return seq_buf_printf(answer, "ERANGE");
	return err ?: seq_buf_printf(answer, "read %#x", word);
}

bool try_store(unsigned long *slot, unsigned long value)
{
	pagefault_disable();
	__put_kernel_nofault(slot, &value, unsigned long, refused);
	pagefault_enable();
	return true;
refused:
	pagefault_enable();
	return false;
}
