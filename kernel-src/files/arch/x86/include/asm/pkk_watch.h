/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks that keep a thread's watchpoints armed while it is in user mode. */
#ifndef _ASM_X86_PKK_WATCH_H
#define _ASM_X86_PKK_WATCH_H

#include <linux/mm_types.h>
#include <linux/pgtable.h>
#include <linux/sched.h>
#include <asm/ptrace.h>

#ifdef CONFIG_PKK

DECLARE_PER_CPU(u64, pkk_armed_version);
DECLARE_PER_CPU(unsigned long, cpu_debugreg[4]);

void pkk_arm_watchpoints(void);
void pkk_release_debug_regs(void);
bool pkk_handle_debug_trap(struct pt_regs *regs, unsigned long *dr6);

/* PKK sets TF on the way out and clears it here, so no other code sees it. */
static __always_inline void pkk_hide_trap_flag(struct pt_regs *regs)
{
	if (likely(!(regs->flags & X86_EFLAGS_TF)) || !current->thread.pkk.owns_trap_flag)
		return;
	/* SYSCALL leaves a copy of the flags in %r11. */
	if (regs->r11 == regs->flags && regs->cx == regs->ip)
		regs->r11 &= ~X86_EFLAGS_TF;
	regs->flags &= ~X86_EFLAGS_TF;
}

/* A task with nothing to watch can run under another's watchpoints. */
static inline void pkk_switch_watchpoints(struct task_struct *next)
{
	if (pkk_scanning() && next->mm) {
		u64 version = READ_ONCE(next->mm->context.pkk_watch_version);

		if (version && version != this_cpu_read(pkk_armed_version))
			set_tsk_thread_flag(next, TIF_PKK_WATCH);
	}
}

#else

static inline void pkk_arm_watchpoints(void) { }
static inline void pkk_release_debug_regs(void) { }
static inline bool pkk_handle_debug_trap(struct pt_regs *regs, unsigned long *dr6) { return false; }
static __always_inline void pkk_hide_trap_flag(struct pt_regs *regs) { }
static inline void pkk_switch_watchpoints(struct task_struct *next) { }

#endif /* CONFIG_PKK */
#endif /* _ASM_X86_PKK_WATCH_H */
