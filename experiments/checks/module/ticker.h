/* SPDX-License-Identifier: GPL-2.0 */
/* Timer interrupts on this CPU, far enough apart for the slowest emulated kernel. */
#ifndef ISKIOS_TICKER_H
#define ISKIOS_TICKER_H

#include <linux/hrtimer.h>
#include <linux/ptrace.h>

#define TICK	ms_to_ktime(2)

static inline void start_ticker(struct hrtimer *timer,
				enum hrtimer_restart (*handler)(struct hrtimer *))
{
	hrtimer_init(timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	timer->function = handler;
	hrtimer_start(timer, TICK, HRTIMER_MODE_REL_PINNED_HARD);
}

static inline enum hrtimer_restart tick_again(struct hrtimer *timer)
{
	hrtimer_set_expires(timer, ktime_add(ktime_get(), TICK));
	return HRTIMER_RESTART;
}

#ifdef CONFIG_X86_64
/* A probe's waiting loop keeps a mark in %r13, to show that it was what was interrupted. */
static inline bool is_marked_loop(struct pt_regs *regs, unsigned long mark)
{
	/* An NMI can also find the mark in an interrupt's entry code, with interrupts off. */
	return regs && !user_mode(regs) && regs->r13 == mark && (regs->flags & X86_EFLAGS_IF);
}
#endif

#endif /* ISKIOS_TICKER_H */
