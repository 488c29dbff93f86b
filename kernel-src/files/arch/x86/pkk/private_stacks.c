// SPDX-License-Identifier: GPL-2.0
/*
 * Every interrupt frame is pushed on a stack in cpu_entry_area. Those stacks
 * are read-only but in their own CPU's tables, so no other CPU can change a
 * frame before the entry code has put it on the shadow.
 */
#include <linux/mm.h>
#include <linux/set_memory.h>
#include <asm/cpu_entry_area.h>
#include <asm/tlbflush.h>

#include "internal.h"

typedef int page_action_t(unsigned long address, void *context);

static int __init on_stack_pages(int cpu, page_action_t *action, void *context)
{
	struct cpu_entry_area *cea = get_cpu_entry_area(cpu);
	void *ist_stacks[] = PKK_IST_STACKS(cea);
	int err = action((unsigned long)&cea->entry_stack_page, context);
	size_t i, offset;

	for (i = 0; i < ARRAY_SIZE(ist_stacks); i++)
		for (offset = 0; !err && offset < EXCEPTION_STKSZ; offset += PAGE_SIZE)
			err = action((unsigned long)ist_stacks[i] + offset, context);
	return err;
}

/* Entries of every level have the same form. */
static int __init copy_path(unsigned long address, pgd_t *own, pgd_t *shared)
{
	unsigned int shift;

	for (shift = PGDIR_SHIFT; shift > PAGE_SHIFT; shift -= PTE_SHIFT) {
		unsigned long index = (address >> shift) % PTRS_PER_PGD;
		pgdval_t entry = native_pgd_val(own[index]);

		shared = __va(native_pgd_val(shared[index]) & PTE_PFN_MASK);
		if ((entry & PTE_PFN_MASK) == __pa(shared)) {
			void *copy = (void *)pkk_get_table(GFP_KERNEL, 0);

			if (!copy)
				return -ENOMEM;
			pkk_copy_entries(copy, shared, PAGE_SIZE);
			entry = (entry & PTE_FLAGS_MASK) | __pa(copy);
			own[index].pgd = entry;
		}
		own = __va(entry & PTE_PFN_MASK);
	}
	return 0;
}

static int __init copy_paths(unsigned long address, void *top)
{
	int half, err = 0;

	for (half = 0; !err && half < PKK_TOP_HALVES; half++)
		err = copy_path(address, (pgd_t *)top + half * PTRS_PER_PGD,
				init_mm.pgd + half * PTRS_PER_PGD);
	return err;
}

int __init pkk_copy_stack_tables(int cpu, pgd_t *top)
{
	return on_stack_pages(cpu, copy_paths, top);
}

static int __init write_protect(unsigned long address, void *owner)
{
	unsigned int level;
	pte_t *shared = lookup_address(address, &level);
	pte_t read_only = pte_clear_flags(ptep_get(shared), _PAGE_RW | _PAGE_DIRTY);

	set_pte(shared, read_only);
	pkk_set_pte_but_on(*(int *)owner, address, read_only);
	flush_tlb_one_kernel(address);
	return set_memory_ro((unsigned long)page_address(pte_page(read_only)), 1);
}

int __init pkk_write_protect_stacks(int cpu)
{
	/* With percpu_alloc=page the stacks have a further alias. */
	if (is_vmalloc_addr(per_cpu_ptr(&cpu_tss_rw, cpu)))
		return -EOPNOTSUPP;
	return on_stack_pages(cpu, write_protect, &cpu);
}
