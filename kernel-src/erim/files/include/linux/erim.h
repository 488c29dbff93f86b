/* SPDX-License-Identifier: GPL-2.0 */
/* What ERIM's security module needs beyond the usual hooks. */
#ifndef _LINUX_ERIM_H
#define _LINUX_ERIM_H

#include <linux/mm.h>
#include <linux/mman.h>

struct pt_regs;

#ifdef CONFIG_SECURITY_ERIM
static inline bool erim_is_locked(const struct mm_struct *mm)
{
	return READ_ONCE(mm->erim_keys);
}
#else
static inline bool erim_is_locked(const struct mm_struct *mm)
{
	return false;
}
#endif

static inline bool erim_intercepts(unsigned long prot)
{
	return (prot & PROT_EXEC) && erim_is_locked(current->mm);
}

/* Each is called only for a locked process, and so not without the module. */
unsigned long erim_map_code(struct file *file, unsigned long addr, unsigned long len,
			    unsigned long flags, unsigned long pgoff);
int erim_make_code(unsigned long start, unsigned long end, unsigned long prot, int pkey);
bool erim_refuses_gup(struct vm_area_struct *vma, bool write, bool foreign);
bool erim_holds_signal(int signr);
bool erim_refuses_frame(unsigned long start, unsigned long end);
void erim_shut_domains(void);
bool erim_refuses_syscall(struct pt_regs *regs);

#endif /* _LINUX_ERIM_H */
