// SPDX-License-Identifier: GPL-2.0
/* Reads that the compiler does not make itself. */
#include <linux/bitops.h>
#include <linux/sizes.h>
#include <linux/string.h>

#include "probes.h"

static int report(u32 word, struct seq_buf *answer)
{
	return seq_buf_printf(answer, "read %#x", word);
}

int probe_read_by_memcpy(unsigned long address, struct seq_buf *answer)
{
	size_t size = sizeof(u32);
	u32 word;

	/* So that it stays a call. */
	OPTIMIZER_HIDE_VAR(size);
	announce(address);
	memcpy(&word, (void *)address, size);
	return report(word, answer);
}

int probe_read_by_assembly(unsigned long address, struct seq_buf *answer)
{
	u32 word;

	announce(address);
	asm volatile("lodsl" : "=a" (word), "+S" (address) : : "memory");
	return report(word, answer);
}

/* The bitmap starts far below any code. Only the bit's number leads to the address. */
int probe_read_by_bit(unsigned long address, struct seq_buf *answer)
{
	unsigned long bit = SZ_256M * (unsigned long)BITS_PER_BYTE;

	OPTIMIZER_HIDE_VAR(bit);
	announce(address);
	return report(test_bit(bit, (unsigned long *)(address - SZ_256M)), answer);
}
