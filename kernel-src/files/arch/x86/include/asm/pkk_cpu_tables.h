/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU runs on its own copy of an address space's top-level table. */
#ifndef _ASM_X86_PKK_CPU_TABLES_H
#define _ASM_X86_PKK_CPU_TABLES_H

#include <linux/mm_types.h>

#ifdef CONFIG_PKK_INTERRUPT_STATE

pgd_t *pkk_loaded_top(pgd_t *pgd);
void pkk_use_cpu_tables(void);
void pkk_copy_top(struct mm_struct *mm);
bool pkk_refresh_top(void);
void pkk_top_changed(struct mm_struct *mm);
void pkk_top_populated(struct mm_struct *mm, void *entry);
void pkk_set_cpu_ptes(unsigned long address, pte_t pte);

#else

static inline pgd_t *pkk_loaded_top(pgd_t *pgd) { return pgd; }
static inline void pkk_use_cpu_tables(void) { }
static inline void pkk_copy_top(struct mm_struct *mm) { }
static inline bool pkk_refresh_top(void) { return false; }
static inline void pkk_top_changed(struct mm_struct *mm) { }
static inline void pkk_top_populated(struct mm_struct *mm, void *entry) { }
static inline void pkk_set_cpu_ptes(unsigned long address, pte_t pte) { }

#endif /* CONFIG_PKK_INTERRUPT_STATE */
#endif /* _ASM_X86_PKK_CPU_TABLES_H */
