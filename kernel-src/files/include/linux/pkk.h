/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks through which code outside arch/x86 reaches PKK. */
#ifndef _LINUX_PKK_H
#define _LINUX_PKK_H

#include <linux/mm.h>
#include <linux/mm_inline.h>
#include <linux/pkk_seal.h>
#include <asm/tlbflush.h>

/* For a field that lies among execute-only code. */
#ifdef CONFIG_PKK_XOM
#include <asm/pkk.h>
#define pkk_read_in_code(field)	(*(const typeof(field) *)pkk_peek_code(&(field)))
#else
#define pkk_read_in_code(field)	(field)
#endif

#ifdef CONFIG_PKK

void pkk_check_trap(struct pt_regs *regs);
bool pkk_is_blacklisted(struct file *file);
void pkk_unwatch_all(struct mm_struct *mm);
bool __pkk_prepare_write(struct vm_fault *vmf, struct folio *folio);

static inline bool pkk_pte_may_run(pte_t pte)
{
	return pkk_scanning() && pte_exec(pte);
}

/* Spares a page that was scanned before its fetch fault. @folio is locked. */
static inline pte_t pkk_allow_if_clean(pte_t pte, struct vm_area_struct *vma, struct folio *folio)
{
	if (pkk_scanning() && (vma->vm_flags & VM_EXEC) && test_bit(PG_pkk_clean, &folio->flags) &&
	    !mm_tlb_flush_pending(vma->vm_mm))
		return pte_mkexec(pte);
	return pte;
}

/*
 * Takes the right to run from the page of a write fault. If it returns false,
 * it has dropped the page table lock and the access must be tried again.
 */
static inline bool pkk_prepare_write(struct vm_fault *vmf, struct folio *folio)
{
	if (pkk_scanning() && (pte_exec(vmf->orig_pte) || (vmf->vma->vm_flags & VM_SHARED)))
		return __pkk_prepare_write(vmf, folio);
	return true;
}

/* Watchpoints do not follow a page to another address or address space. */
static inline void pkk_unwatch(struct vm_area_struct *vma)
{
	if (pkk_scanning() && (vma->vm_flags & VM_EXEC))
		pkk_unwatch_all(vma->vm_mm);
}

#else

static inline void pkk_check_trap(struct pt_regs *regs) { }
static inline bool pkk_is_blacklisted(struct file *file) { return false; }
static inline bool pkk_pte_may_run(pte_t pte) { return false; }
static inline bool pkk_prepare_write(struct vm_fault *vmf, struct folio *folio) { return true; }
static inline void pkk_unwatch(struct vm_area_struct *vma) { }

static inline pte_t pkk_allow_if_clean(pte_t pte, struct vm_area_struct *vma, struct folio *folio)
{
	return pte;
}

#endif /* CONFIG_PKK */
#endif /* _LINUX_PKK_H */
