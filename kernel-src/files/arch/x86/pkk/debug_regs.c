// SPDX-License-Identifier: GPL-2.0
/*
 * Watchpoints are instruction breakpoints on the address after a sequence: one
 * on the sequence could be skipped by a prefix, by RF or by MOV SS. The trap is
 * all that they need to do, because pkk_check_trap() looks at PKRU after each.
 *
 * They take the debug registers that ptrace and perf leave free. A thread with
 * too few is single-stepped.
 */
#include <linux/cpuhotplug.h>
#include <linux/hw_breakpoint.h>
#include <linux/ptrace.h>
#include <asm/debugreg.h>
#include <asm/pkk_watch.h>

#include "scan.h"

static_assert(PKK_MAX_SITES == HBP_NUM);

/* The watchlist that this CPU's registers hold, or 0. */
DEFINE_PER_CPU(u64, pkk_armed_version);
/* The bits of cpu_dr7 that are ours. */
static DEFINE_PER_CPU(unsigned long, our_dr7);

static unsigned long enable_bit(int reg)
{
	return DR_GLOBAL_ENABLE << (reg * DR_ENABLE_SIZE);
}

static unsigned long others_dr7(void)
{
	return this_cpu_read(cpu_dr7) & ~this_cpu_read(our_dr7);
}

static unsigned long trap_bits(unsigned long dr7)
{
	unsigned long bits = 0;
	int reg;

	for (reg = 0; reg < HBP_NUM; reg++)
		if (dr7 & enable_bit(reg))
			bits |= DR_TRAP0 << reg;
	return bits;
}

static void enable_only(unsigned long ours)
{
	unsigned long dr7 = others_dr7() | ours;

	if (ours == this_cpu_read(our_dr7))
		return;

	/* An NMI must never find cpu_dr7 empty while DR7 is not. */
	this_cpu_or(cpu_dr7, ours);
	barrier();
	set_debugreg(dr7 | DR7_FIXED_1, 7);
	barrier();
	this_cpu_write(cpu_dr7, dr7);
	this_cpu_write(our_dr7, ours);
}

/* Returns the bits for DR7, or 0 if too few are free. A type and length of 0 mean "execute". */
static unsigned long load_addresses(const struct pkk_watchpoints *watchpoints)
{
	unsigned long ours = 0, taken = others_dr7(), loaded = this_cpu_read(our_dr7);
	const unsigned long *next = watchpoints->addresses;
	unsigned int left = watchpoints->count;
	int reg;

	if (left > HBP_NUM)
		return 0;
	for (reg = 0; left && reg < HBP_NUM; reg++) {
		if (taken & enable_bit(reg))
			continue;
		/* A write is slow, and related processes watch the same addresses. */
		if (!(loaded & enable_bit(reg)) || this_cpu_read(cpu_debugreg[reg]) != *next) {
			set_debugreg(*next, reg);
			this_cpu_write(cpu_debugreg[reg], *next);
		}
		ours |= enable_bit(reg);
		next++;
		left--;
	}
	return left ? 0 : ours;
}

/* The last step before user mode, with interrupts off. */
void pkk_arm_watchpoints(void)
{
	struct pkk_watchpoints watchpoints;
	unsigned long ours;

	pkk_read_watchlist(&watchpoints);
	ours = load_addresses(&watchpoints);
	enable_only(ours);

	if (likely(ours || !watchpoints.count)) {
		this_cpu_write(pkk_armed_version, watchpoints.version);
		current->thread.pkk.owns_trap_flag = false;
		clear_thread_flag(TIF_PKK_WATCH);
	} else {
		/* The flag stays, so that this thread comes through here on every way out. */
		this_cpu_write(pkk_armed_version, 0);
		pkk_step(current_pt_regs());
	}
}

/* Before ptrace or perf takes a register or gives one back, with interrupts off. */
void pkk_release_debug_regs(void)
{
	if (!pkk_scanning())
		return;
	enable_only(0);
	this_cpu_write(pkk_armed_version, 0);
	set_thread_flag(TIF_PKK_WATCH);
}

/* Takes PKK's causes out of @dr6, and returns whether there were no others. */
bool pkk_handle_debug_trap(struct pt_regs *regs, unsigned long *dr6)
{
	bool watched = *dr6 & trap_bits(this_cpu_read(our_dr7));
	bool stepped = (*dr6 & DR_STEP) && current->thread.pkk.owns_trap_flag;

	if (!watched && !stepped)
		return false;

	/* The CPU may also report a match in a register that is not enabled. */
	*dr6 &= ~DR_TRAP_BITS | trap_bits(others_dr7());
	if (stepped) {
		*dr6 &= ~DR_STEP;
		current->thread.virtual_dr6 &= ~DR_STEP;
		pkk_mend_stacked_flags(regs);
		/* This may sleep, and the other causes belong to this CPU's registers. */
		if (!*dr6)
			pkk_count_step(regs);
		return !*dr6;
	}

	pkk_count(PKK_WATCHPOINT_TRAPS);
	/* The watchpoint may be left over from another list. */
	if (this_cpu_read(pkk_armed_version) != READ_ONCE(current->mm->context.pkk_watch_version))
		set_thread_flag(TIF_PKK_WATCH);
	/* After another's trap it fires again, on its own. */
	if (*dr6)
		return false;
	regs->flags |= X86_EFLAGS_RF;
	return true;
}

/* A CPU that comes back online has lost its registers. */
static int forget_registers(unsigned int cpu)
{
	guard(irq)();
	pkk_release_debug_regs();
	return 0;
}

static int __init follow_hotplug(void)
{
	if (cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "x86/pkk:online", forget_registers,
				      NULL) < 0)
		panic("pkk: cannot follow CPU hotplug");
	return 0;
}
early_initcall(follow_hotplug);
