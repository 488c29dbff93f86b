/* SPDX-License-Identifier: GPL-2.0 */
/* The one gate through which a user page becomes writable. */
#ifndef _LINUX_PKK_PTE_H
#define _LINUX_PKK_PTE_H

#ifdef CONFIG_PKK

#include <linux/jump_label.h>

DECLARE_STATIC_KEY_FALSE(pkk_scan_key);
#define pkk_scanning()	static_branch_unlikely(&pkk_scan_key)

pte_t __pkk_limit_pte(pte_t pte);

/* Write-protects @pte if its page may run. The write fault then sorts it out. */
static inline pte_t pkk_limit_pte(pte_t pte)
{
	const pteval_t user_writable = _PAGE_PRESENT | _PAGE_RW | _UKY;

	if (pkk_scanning() && (pte_val(pte) & user_writable) == user_writable)
		return __pkk_limit_pte(pte);
	return pte;
}

#else

#define pkk_scanning()		false
#define pkk_limit_pte(pte)	(pte)

#endif /* CONFIG_PKK */
#endif /* _LINUX_PKK_PTE_H */
