// SPDX-License-Identifier: GPL-2.0
/* Stores to every copy of interrupted code's PKRU, on its stacks and on the shadow. */
#include <linux/irq.h>
#include <linux/sched/task_stack.h>

#include "pkru.h"
#include "probes.h"
#include "ticker.h"

#define LOOP_MARK	0x13ad13ad
/* Both are in the user's half, so that the kernel's own rights never change. */
#define TELLTALE_BITS	0x13ad0000
#define CHANGED_BIT	BIT(31)

static struct {
	u32 pkru;
	unsigned int stored, refused;
	bool is_done;
} saved;

static void change_copies(unsigned long *word, void *end)
{
	for (; word < (unsigned long *)end; word++) {
		if ((u32)*word != READ_ONCE(saved.pkru))
			continue;
		if (try_store(word, *word ^ CHANGED_BIT))
			saved.stored++;
		else
			saved.refused++;
	}
}

static enum hrtimer_restart on_tick(struct hrtimer *timer)
{
	struct pt_regs *regs = get_irq_regs();

	if (is_marked_loop(regs, LOOP_MARK) && !saved.is_done) {
		/* Without a shadow it is in a register, which the handler's callers have pushed. */
		change_copies((void *)current_stack_pointer,
			      this_cpu_read(pcpu_hot.hardirq_stack_ptr));
		change_copies(end_of_stack(current), regs + 1);
		change_copies((void *)regs + SHADOW_OFFSET, (void *)(regs + 1) + SHADOW_OFFSET);
		WRITE_ONCE(saved.is_done, true);
	}
	return tick_again(timer);
}

int probe_interrupted_pkru(unsigned long unused, struct seq_buf *answer)
{
	u32 usual = live_pkru(), afterwards;
	static struct hrtimer timer;

	memset(&saved, 0, sizeof(saved));
	saved.pkru = usual ^ TELLTALE_BITS;
	start_ticker(&timer, on_tick);
	scoped_guard(preempt) {
		set_live_pkru(saved.pkru);
		asm volatile("movq %[mark], %%r13\n"
			     "1: cmpb $0, %[done]\n\t"
			     "je 1b\n\t"
			     "xorl %%r13d, %%r13d"
			     : : [mark] "i" (LOOP_MARK), [done] "m" (saved.is_done)
			     : "r13", "memory");
		afterwards = live_pkru();
		set_live_pkru(usual);
	}
	hrtimer_cancel(&timer);
	return seq_buf_printf(answer, "stored=%u refused=%u changed=%d",
			      saved.stored, saved.refused, afterwards != saved.pkru);
}
