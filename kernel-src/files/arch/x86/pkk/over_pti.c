// SPDX-License-Identifier: GPL-2.0
/*
 * PKK over page table isolation, after Gravani, Hedayati, Criswell and Scott,
 * "IskiOS: Lightweight Defense Against Kernel-Level Code-Reuse Attacks", 2019.
 *
 * A program may open any key, since its page tables lead to no keyed page.
 */
#include <linux/pgtable.h>

#include "internal.h"

/*
 * The user's tables share their lower levels with the kernel's, for the entry
 * code and for cpu_entry_area with its shadows. Without U/S at the top, all of
 * that is supervisor memory there. Every new address space copies these entries.
 */
void __init pkk_shut_user_tables(void)
{
	pgd_t *table = kernel_to_user_pgdp(swapper_pg_dir);
	int i;

	if (!boot_cpu_has(X86_FEATURE_PTI) || !(__supported_pte_mask & _PAGE_NX))
		panic("pkk: this kernel needs page table isolation and the CPU's NX bit");

	for (i = KERNEL_PGD_BOUNDARY; i < PTRS_PER_PGD; i++)
		table[i] = native_make_pgd(native_pgd_val(table[i]) & ~_PAGE_USER);
}
