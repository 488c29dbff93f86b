// SPDX-License-Identifier: GPL-2.0
/*
 * Each CPU's own top-level tables. Their kernel half is fixed after the boot.
 * Their user half follows the loaded address space: at a switch, and after a
 * change at the next page fault or TLB flush.
 */
#include <linux/kprobes.h>
#include <linux/mm.h>
#include <linux/percpu.h>
#include <linux/pgalloc.h>
#include <asm/pkk_cpu_tables.h>
#include <asm/tlbflush.h>

#include "internal.h"

/* A process uses few entries, so one bit for each group of them tells which to copy. */
#define GROUP_ENTRIES	(KERNEL_PGD_BOUNDARY / BITS_PER_LONG)

struct top {
	pgd_t *table;
	unsigned long groups;
};

/*
 * A switch fills the table that is not loaded. The CPU may walk the other at
 * any time, and would cache the next process's pages under this one's PCID.
 */
struct cpu_tables {
	struct top tops[2];
	struct top *loaded;
	struct mm_struct *mm;
	unsigned int version;
};

static DEFINE_PER_CPU(struct cpu_tables, cpu_tables);

pgd_t *pkk_loaded_top(pgd_t *pgd)
{
	struct top *loaded = this_cpu_read(cpu_tables.loaded);

	return loaded ? loaded->table : pgd;
}

static __always_inline void fill(struct cpu_tables *own, struct top *top, struct mm_struct *mm)
{
	unsigned long groups, stale;

	own->mm = mm;
	/* Pairs with pkk_top_changed(). */
	own->version = atomic_read_acquire(&mm->context.pkk_top_version);
	groups = READ_ONCE(mm->context.pkk_top_groups);
	stale = groups | top->groups;
	top->groups = groups;

	guard(pkk_leaf_batch)();
	for (; stale; stale &= stale - 1) {
		unsigned long first = __ffs(stale) * GROUP_ENTRIES;

		clone_pgd_range(top->table + first, mm->pgd + first, GROUP_ENTRIES);
	}
}

/* Interrupts are off, and CR3 is written next. */
void pkk_copy_top(struct mm_struct *mm)
{
	struct cpu_tables *own = this_cpu_ptr(&cpu_tables);

	if (!own->loaded)
		return;
	if (own->mm != mm)
		own->loaded = &own->tops[own->loaded == own->tops];
	fill(own, own->loaded, mm);
}

/* Returns whether the copy was out of date. Interrupts are off. */
bool pkk_refresh_top(void)
{
	struct cpu_tables *own = this_cpu_ptr(&cpu_tables);

	if (likely(!own->loaded || own->version == atomic_read(&own->mm->context.pkk_top_version)))
		return false;
	/* An NMI may have come in the middle of a fill. */
	if (in_nmi() || this_cpu_read(cpu_tlbstate.loaded_mm) != own->mm)
		return false;
	fill(own, own->loaded, own->mm);
	/* The flush that goes with a cleared entry may have come and gone. */
	flush_tlb_local();
	return true;
}
NOKPROBE_SYMBOL(pkk_refresh_top);

void pkk_top_changed(struct mm_struct *mm)
{
	/* After the entry itself. Pairs with fill(). */
	smp_mb__before_atomic();
	atomic_inc(&mm->context.pkk_top_version);
}

void pkk_top_populated(struct mm_struct *mm, void *entry)
{
	unsigned long index = (pgd_t *)entry - mm->pgd;

	if (index >= KERNEL_PGD_BOUNDARY)
		return;
	set_bit(index / GROUP_ENTRIES, &mm->context.pkk_top_groups);
	pkk_top_changed(mm);
}

/* A starting CPU must do this before its first exception. */
void pkk_use_cpu_tables(void)
{
	struct cpu_tables *own = this_cpu_ptr(&cpu_tables);

	if (!own->tops[0].table)
		return;
	own->loaded = own->tops;
	fill(own, own->loaded, &init_mm);
	write_cr3(__sme_pa(own->loaded->table) | (__read_cr3() & ~CR3_ADDR_MASK));
	__native_tlb_flush_global(native_read_cr4());
}

/* cpu_entry_area still changes, and each CPU has copied some of its tables. */
void pkk_set_cpu_ptes(unsigned long address, pte_t pte)
{
	pkk_set_pte_but_on(-1, address, pte);
}

void pkk_set_pte_but_on(int spared_cpu, unsigned long address, pte_t pte)
{
	unsigned int level;
	int cpu, half;

	for_each_possible_cpu(cpu) {
		pgd_t *top = per_cpu(cpu_tables.tops[0].table, cpu);

		for (half = 0; top && cpu != spared_cpu && half < PKK_TOP_HALVES; half++) {
			pgd_t *entry = top + half * PTRS_PER_PGD + pgd_index(address);
			pte_t *own = lookup_address_in_pgd(entry, address, &level);

			if (own && level == PG_LEVEL_4K)
				set_pte(own, pte);
		}
	}
}

static int __init make_tops(int cpu)
{
	pgd_t *first = (pgd_t *)pkk_get_table(GFP_KERNEL | __GFP_ZERO, PGD_ALLOCATION_ORDER);
	pgd_t *second = (pgd_t *)pkk_get_table(GFP_KERNEL | __GFP_ZERO, PGD_ALLOCATION_ORDER);

	if (!first || !second)
		return -ENOMEM;
	clone_pgd_range(first + KERNEL_PGD_BOUNDARY, init_mm.pgd + KERNEL_PGD_BOUNDARY,
			KERNEL_PGD_PTRS);
	if (pkk_copy_stack_tables(cpu, first))
		return -ENOMEM;
	clone_pgd_range(second, first, PTRS_PER_PGD);
	per_cpu(cpu_tables.tops[0].table, cpu) = first;
	per_cpu(cpu_tables.tops[1].table, cpu) = second;
	return 0;
}

/* The boot CPU is still alone, and runs a kernel thread. */
int __init pkk_make_cpu_tables(void)
{
	int cpu, err;

	for_each_possible_cpu(cpu) {
		err = make_tops(cpu);
		if (err)
			return err;
	}
	scoped_guard(irqsave)
		pkk_use_cpu_tables();
	for_each_possible_cpu(cpu) {
		err = pkk_write_protect_stacks(cpu);
		if (err)
			return err;
	}
	return 0;
}
