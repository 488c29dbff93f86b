/* SPDX-License-Identifier: GPL-2.0 */
/* What the scan of user code keeps for each thread. */
#ifndef _ASM_X86_PKK_THREAD_H
#define _ASM_X86_PKK_THREAD_H

#include <linux/types.h>

struct pkk_thread {
	/* The instruction that is being single-stepped. */
	unsigned long step_ip;
	/* The last store that took a page's right to run, and that page's folio. */
	unsigned long store_ip;
	unsigned long store_pfn;
	u16 store_repeats;
	/* Grows with each step, until the watched pages are given up. */
	u16 step_cost;
	/* Whether TF is PKK's, and not the program's or a debugger's. */
	bool owns_trap_flag;
#ifdef CONFIG_PKK_INTERRUPT_STATE
	u32 seat;
#endif
#ifdef CONFIG_PKK_PAGE_TABLES
	bool refills_tables;
#endif
};

#endif /* _ASM_X86_PKK_THREAD_H */
