// SPDX-License-Identifier: GPL-2.0
/* Reads through each data segment of a 32-bit kernel other than %ds. */
#include <linux/percpu.h>

#include "probes.h"

#define READ_THROUGH(segment, base)						\
int probe_read_by_##segment(unsigned long address, struct seq_buf *answer)	\
{										\
	u32 word;								\
										\
	announce(address);							\
	asm volatile("movl %%" #segment ":(%1), %0"				\
		     : "=a" (word) : "c" (address - (base)), "d" (address));	\
	return seq_buf_printf(answer, "read %#x", word);			\
}

READ_THROUGH(es, 0)
READ_THROUGH(ss, 0)
READ_THROUGH(fs, raw_cpu_read(this_cpu_off))
