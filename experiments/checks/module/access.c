// SPDX-License-Identifier: GPL-2.0
/* One read or store by the kernel, and writes to PKRU that would allow any. */
#include <linux/printk.h>
#include <linux/uaccess.h>
#include <asm/pkru.h>

#include "pkru.h"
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
	pr_info("probe: touching %016lx\n", address);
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
	if (err == -EFAULT) {
		seq_buf_printf(answer, "EFAULT on a page with ");
		return probe_key(address, answer);
	}
	if (err == -ERANGE)
		return seq_buf_printf(answer, "ERANGE");
	return err ?: seq_buf_printf(answer, "read %#x", word);
}

/* Gives the kernel's own C helper a value that no caller passes. */
int probe_open_all_keys(unsigned long unused, struct seq_buf *answer)
{
	u32 before = live_pkru(), after;

#ifdef CONFIG_PKK
	local_irq_disable();
	pkk_wrpkru(0, PKK_LOW_KERNEL);
	local_irq_enable();
#else
	wrpkru(0);
#endif
	after = live_pkru();
	set_live_pkru(before);
	return seq_buf_printf(answer, "pkru=0x%08x", after);
}

/* Only for kernels that check: any other would run on in the middle of a function. */
int probe_enter_wrpkru(unsigned long address, struct seq_buf *answer)
{
	if (!IS_ENABLED(CONFIG_PKK))
		return -EOPNOTSUPP;

	/* An interrupt just before the check would turn its oops into a panic. */
	local_irq_disable();
	jump_with_all_keys_open(address);
	local_irq_enable();
	return seq_buf_printf(answer, "came back");
}
