// SPDX-License-Identifier: GPL-2.0
/* Writes to PKRU that would allow any access. */
#include <linux/irqflags.h>
#include <linux/uaccess.h>
#include <asm/pkru.h>

#include "pkru.h"
#include "probes.h"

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
