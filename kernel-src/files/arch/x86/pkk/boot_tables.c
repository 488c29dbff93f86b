// SPDX-License-Identifier: GPL-2.0
/* Puts the key on the page tables that did not come from the pool. */
#include <linux/mm.h>
#include <linux/pgalloc.h>
#include <asm/realmode.h>
#include <asm/text-patching.h>

#include "internal.h"

static void protect_table(void *table, unsigned int shift)
{
	struct page *page = virt_to_page(table);
	u64 *entries = table;
	int i;

	if (!pkk_is_table(page)) {
		/* Not a refill, so the splits must not use up the pool's reserve. */
		if (pkk_set_alias_key(page, 1, PKK_KEY_TABLES))
			panic("pkk: cannot put the key on the boot's page tables");
		set_bit(page_to_pfn(page), pkk_table_frames);
	}
	for (i = 0; shift > PAGE_SHIFT && i < PTRS_PER_PTE; i++) {
		u64 entry = pkk_load_entry(entries + i);

		if ((entry & (_PAGE_PRESENT | _PAGE_PSE)) == _PAGE_PRESENT)
			protect_table(__va(entry & PTE_PFN_MASK), shift - PTE_SHIFT);
	}
}

static void protect_address_space(struct mm_struct *mm)
{
	int i;

	for (i = 0; i < 1 << PGD_ALLOCATION_ORDER; i++)
		protect_table(mm->pgd + i * PTRS_PER_PGD, PGDIR_SHIFT);
}

/* After the last table that page table isolation makes, and before the first program. */
void pkk_protect_boot_tables(void)
{
	protect_address_space(&init_mm);
	protect_address_space(poking_mm);
	if (real_mode_header)
		protect_table(__va(real_mode_header->trampoline_pgd), PGDIR_SHIFT);
}
