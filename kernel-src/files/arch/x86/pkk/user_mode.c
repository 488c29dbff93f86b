// SPDX-License-Identifier: GPL-2.0
/* What no program may be caught at: running kernel code, or having the kernel's keys open. */
#include <linux/entry-common.h>
#include <linux/irq_work.h>
#include <linux/sched/signal.h>

#include "scan.h"

static noinline bool is_executable(unsigned long address)
{
	unsigned int level;
	pte_t *entry = lookup_address(address, &level);

	return entry && (pte_flags(*entry) & _PAGE_PRESENT) && pte_exec(*entry);
}

/* A miss near the code counts too, or a program could search for it unpunished. */
static bool is_kernel_code(unsigned long ip)
{
	return !IS_ENABLED(CONFIG_PKK_OVER_PTI) && unlikely((long)ip < 0) &&
	       ((ip >= __START_KERNEL_map && ip < MODULES_END) || is_executable(ip));
}

/*
 * Keys do not stop ring 3 from running kernel code. A signal handler or a
 * single step would show a program what that code does, so any way into the
 * kernel from there ends it.
 */
static noinline void kill_for_kernel_code(void)
{
	pkk_log("killed: it ran kernel code in user mode");
	force_sig(SIGKILL);
	/* Without the scan, a program has an easier way to the kernel anyway. */
	if (pkk_scanning())
		pkk_blacklist_current();
}

static noinline void kill_for_open_keys(struct pt_regs *regs, u32 pkru)
{
	pkk_log("killed: it opened the kernel's keys (PKRU %#010x) before %#lx", pkru, regs->ip);
	force_sig(SIGKILL);
}

/* After each trap or interrupt from user mode, before any signal is delivered. */
void pkk_check_trap(struct pt_regs *regs)
{
	u32 pkru = *pkk_current_pkru_slot();

	if (is_kernel_code(regs->ip)) {
		local_irq_enable();
		kill_for_kernel_code();
		local_irq_disable();
	} else if (unlikely((pkru & PKK_KERNEL_KEYS) != PKK_LOW_USER) && pkk_scanning()) {
		kill_for_open_keys(regs, pkru);
	}
}

/* In place of syscall_enter_from_user_mode(), so that no tracer sees the call. */
noinstr int pkk_refuse_syscall(struct pt_regs *regs)
{
	syscall_enter_from_user_mode_prepare(regs);
	instrumentation_begin();
	kill_for_kernel_code();
	instrumentation_end();
	return -1;
}

static void only_interrupt(struct irq_work *work)
{
}

static DEFINE_PER_CPU(struct irq_work, interrupt) = IRQ_WORK_INIT_HARD(only_interrupt);

/* An NMI cannot send a signal, but the interrupt that follows it at once can. */
void pkk_check_nmi(struct pt_regs *regs)
{
	if (user_mode(regs) && is_kernel_code(regs->ip))
		irq_work_queue(this_cpu_ptr(&interrupt));
}
