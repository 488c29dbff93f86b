// SPDX-License-Identifier: GPL-2.0
/* Counts the kernel's pages that only a key keeps from a program. */
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/stop_machine.h>

#include "probes.h"

#define ENTRY_BITS	9

struct counts {
	struct mm_struct *mm;
	unsigned long mapped, global;
};

pgd_t *user_mode_tables(struct mm_struct *mm)
{
#ifdef CONFIG_MITIGATION_PAGE_TABLE_ISOLATION
	if (boot_cpu_has(X86_FEATURE_PTI))
		return kernel_to_user_pgdp(mm->pgd);
#endif
	return mm->pgd;
}

/* The entries that have U/S at every level, and @flags at the last. */
static unsigned long count_keyed(const u64 *table, size_t entries, unsigned int shift, u64 flags)
{
	unsigned long count = 0;
	size_t i;

	for (i = 0; i < entries; i++) {
		u64 entry = read_entry(table + i);

		if (!(entry & _PAGE_PRESENT) || !(entry & _PAGE_USER))
			continue;
		if (shift == PAGE_SHIFT || (entry & _PAGE_PSE))
			count += (entry & flags) == flags;
		else
			count += count_keyed(__va(entry & GENMASK_ULL(51, PAGE_SHIFT)), PTRS_PER_PTE,
					     shift - ENTRY_BITS, flags);
	}
	return count;
}

static unsigned long count_in_kernel_half(pgd_t *top, u64 flags)
{
	return count_keyed((u64 *)top + PTRS_PER_PGD / 2, PTRS_PER_PGD / 2, PGDIR_SHIFT, flags);
}

static int count_both(void *data)
{
	struct counts *counts = data;

	counts->mapped = count_in_kernel_half(user_mode_tables(counts->mm), 0);
	/* On a real CPU these stay in the TLB when the tables are switched. */
	counts->global = count_in_kernel_half(counts->mm->pgd, _PAGE_GLOBAL);
	return 0;
}

int probe_user_tables(unsigned long unused, struct seq_buf *answer)
{
	struct counts counts = { .mm = current->mm };
	int err = stop_machine(count_both, &counts, cpumask_of(raw_smp_processor_id()));

	return err ?: seq_buf_printf(answer, "mapped=%lu global=%lu", counts.mapped, counts.global);
}
