/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the scan share. Documentation/arch/x86/pkk.rst has the design. */
#ifndef _X86_PKK_SCAN_H
#define _X86_PKK_SCAN_H

#include <linux/atomic.h>
#include <linux/pkk.h>
#include <linux/ratelimit.h>
#include <asm/pkk_tables.h>

#include "internal.h"
#include "sequences.h"

enum pkk_counter {
	PKK_SCANNED_PAGES,
	PKK_WATCHPOINT_TRAPS,
	PKK_STEPS,
	PKK_SUPERVISOR_CODE_PAGES,
	PKK_COUNTERS
};

/* What a thread needs. @addresses is filled only if @count of them fit. */
struct pkk_watchpoints {
	u64 version;
	unsigned int count;
	unsigned long addresses[PKK_MAX_SITES];
};

extern atomic_long_t pkk_counters[PKK_COUNTERS];
extern struct ratelimit_state pkk_log_limit;

#define pkk_count(counter)	atomic_long_inc(&pkk_counters[counter])

/* Says what became of the current process, and why. */
#define pkk_log(fmt, ...)								\
do {											\
	if (__ratelimit(&pkk_log_limit))						\
		pr_warn("%s[%d] " fmt "\n", current->comm, task_pid_nr(current),	\
			##__VA_ARGS__);							\
} while (0)

/* The CPU may be setting bits in a live entry. */
static inline void pkk_forbid_running(pte_t *ptep)
{
	pkk_set_entry_bit(_PAGE_BIT_NX, (unsigned long *)ptep);
}

/* seal.c */
void pkk_scan_page(struct page *page, struct pkk_sites *sites);
bool pkk_is_pinned(struct folio *folio, int ours);
bool pkk_can_seal(struct folio *folio);
int pkk_seal(struct folio *folio);

/* site_cache.c */
void pkk_scan_sealed_page(struct page *page, struct pkk_sites *sites);
void pkk_get_sealed_sites(struct page *page, struct pkk_sites *sites);

/* own_page.c */
void pkk_note_store(struct vm_fault *vmf, struct folio *folio);
bool pkk_stores_to_own_page(struct pt_regs *regs, struct folio *folio);
int pkk_finish_store(struct pt_regs *regs);

/* watchlist.c */
int pkk_watch_page(unsigned long page, const struct pkk_sites *sites, unsigned long ip);
void pkk_unlock_watchlist(void);
void pkk_read_watchlist(struct pkk_watchpoints *watchpoints);
bool pkk_is_watched(unsigned long address);

/* step.c */
void pkk_step(struct pt_regs *regs);
void pkk_mend_stacked_flags(struct pt_regs *regs);
void pkk_count_step(struct pt_regs *regs);

/* kernel_code.c */
int pkk_scan_kernel_image(void);

/* blacklist.c */
extern const struct proc_ops pkk_blacklist_ops;
void pkk_blacklist_current(void);

#endif /* _X86_PKK_SCAN_H */
