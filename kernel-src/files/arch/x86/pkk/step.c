// SPDX-License-Identifier: GPL-2.0
/*
 * Where the debug registers do not suffice, a trap after every instruction
 * stands in for them. It is slow, so the pages that call for it soon lose their
 * right to run, and get it back only if they are still in use.
 */
#include <linux/sched/signal.h>
#include <linux/uaccess.h>
#include <asm/debugreg.h>

#include "scan.h"

#define STEP_BUDGET	4096
/* Steps in other pages spend it faster, but leave other threads time to run theirs. */
#define COST_ELSEWHERE	64

#define OPCODE_PUSHF	0x9c
#define OPCODE_POPF	0x9d

void pkk_step(struct pt_regs *regs)
{
	struct pkk_thread *thread = &current->thread.pkk;

	/* If TF is someone else's, their trap serves as well. */
	thread->owns_trap_flag = !(regs->flags & X86_EFLAGS_TF);
	thread->step_ip = regs->ip;
	regs->flags |= X86_EFLAGS_TF;
	/* With BTF, only branches would trap. */
	if (test_and_clear_thread_flag(TIF_BLOCKSTEP))
		update_debugctlmsr(get_debugctlmsr() & ~DEBUGCTLMSR_BTF);
}

/* The program must neither find our TF on its stack, nor lose one of its own. */
void pkk_mend_stacked_flags(struct pt_regs *regs)
{
	unsigned long stepped_ip = current->thread.pkk.step_ip;
	bool is_64bit = user_64bit_mode(regs);
	u16 __user *top = (u16 __user *)(is_64bit ? regs->sp : (u32)regs->sp);
	u16 flags;
	u8 opcode;

	if (regs->ip != stepped_ip + 1)
		return;

	/* Interrupts are off, but the instruction has just used both pages. */
	pagefault_disable();
	if (get_user(opcode, (u8 __user *)stepped_ip))
		opcode = 0;
	if (opcode == OPCODE_PUSHF && !get_user(flags, top))
		put_user(flags & ~X86_EFLAGS_TF, top);
	if (opcode == OPCODE_POPF && !get_user(flags, top - (is_64bit ? 8 : 4) / sizeof(*top)))
		regs->flags |= flags & X86_EFLAGS_TF;
	pagefault_enable();
}

void pkk_count_step(struct pt_regs *regs)
{
	struct pkk_thread *thread = &current->thread.pkk;

	pkk_count(PKK_STEPS);
	if (pkk_is_watched(regs->ip))
		thread->step_cost++;
	else
		thread->step_cost += thread_group_empty(current) ? STEP_BUDGET : COST_ELSEWHERE;
	if (thread->step_cost < STEP_BUDGET)
		return;

	thread->step_cost = 0;
	local_irq_enable();
	mmap_read_lock(current->mm);
	pkk_unwatch_all(current->mm);
	mmap_read_unlock(current->mm);
	local_irq_disable();
}
