// SPDX-License-Identifier: GPL-2.0
/* Changes to the PKRU that a task gets back in user mode. */
#include <linux/pkk_tables.h>
#include <linux/sched.h>
#include <linux/sched/task_stack.h>

#include "internal.h"

static void store_pkru(u32 *slot, u32 pkru)
{
	pkru |= PKK_LOW_USER;
	if ((*slot | PKK_LOW_USER) != pkru)
		pkk_write_shadow(slot, pkru);
}

void pkk_write_user_pkru(u32 pkru)
{
	store_pkru(pkk_current_pkru_slot(), pkru);
}

/* fork() and ptrace() keep the PKRU of a sleeping task in thread.pkru. */
void pkk_switch_pkru(struct task_struct *prev, struct task_struct *next)
{
	/* A task that slept in a batch goes on without it. */
	pkk_end_batch();
	prev->thread.pkru = *pkk_user_pkru_slot(task_top_of_stack(prev)) | PKK_LOW_USER;
	store_pkru(pkk_user_pkru_slot(task_top_of_stack(next)), next->thread.pkru);
}
