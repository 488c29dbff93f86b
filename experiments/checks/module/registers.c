// SPDX-License-Identifier: GPL-2.0
/* Changes to the %r11 that an interrupt or a fault has put on the stack. */
#include <linux/irq.h>
#include <linux/ptrace.h>
#include <asm/asm.h>
#include <asm/extable_fixup_types.h>

#include "probes.h"
#include "ticker.h"

#define R11_MARK	0x11ab11ab

static bool r11_is_rewritten;

static enum hrtimer_restart rewrite_saved_r11(struct hrtimer *timer)
{
	struct pt_regs *regs = get_irq_regs();

	/* The mark shows that it is the waiting loop that was interrupted. */
	if (regs && !user_mode(regs) && regs->r11 == R11_MARK) {
		regs->r11 = R11_MARK + 1;
		WRITE_ONCE(r11_is_rewritten, true);
	}
	return tick_again(timer);
}

/* On the way into a shared write, %r11 holds a return address. */
int probe_interrupted_r11(unsigned long unused, struct seq_buf *answer)
{
	static struct hrtimer timer;
	unsigned long afterwards;

	r11_is_rewritten = false;
	start_ticker(&timer, rewrite_saved_r11);
	asm volatile("movq %[mark], %%r11\n"
		     "1: cmpb $0, %[done]\n\t"
		     "je 1b\n\t"
		     "movq %%r11, %[afterwards]\n\t"
		     "xorl %%r11d, %%r11d"
		     : [afterwards] "=r" (afterwards)
		     : [mark] "i" (R11_MARK), [done] "m" (r11_is_rewritten)
		     : "r11");
	hrtimer_cancel(&timer);
	return seq_buf_printf(answer, "changed=%d", afterwards != R11_MARK);
}

/* A fault's fixup has to reach the register all the same. */
int probe_fixup_r11(unsigned long unused, struct seq_buf *answer)
{
	long afterwards;

	asm volatile("movq %[mark], %%r11\n"
		     "1: movb 0, %%r11b\n"
		     "2: movq %%r11, %[afterwards]\n\t"
		     _ASM_EXTABLE_TYPE(1b, 2b, EX_TYPE_EFAULT_REG | EX_DATA_REG(11))
		     : [afterwards] "=r" (afterwards)
		     : [mark] "i" (R11_MARK)
		     : "r11");
	return seq_buf_printf(answer, "r11=%ld", afterwards);
}
