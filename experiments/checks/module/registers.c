// SPDX-License-Identifier: GPL-2.0
/* Changes to the %r10, %r11 and %cs that an interrupt or a fault has put on the stack. */
#include <linux/irq.h>
#include <linux/ptrace.h>
#include <asm/asm.h>
#include <asm/desc.h>
#include <asm/extable_fixup_types.h>

#include "probes.h"
#include "ticker.h"

#define R11_MARK	0x11ab11ab
#define FLIP_MARK	0x13cd13cd
/* Linux leaves this entry of the GDT unused. */
#define TWIN_ENTRY	7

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

static void (*flip)(struct pt_regs *regs);
static unsigned int flips;

/* Once for each of the two waiting loops, so that the second undoes the first. */
static enum hrtimer_restart flip_on_tick(struct hrtimer *timer)
{
	struct pt_regs *regs = get_irq_regs();

	if (is_marked_loop(regs, FLIP_MARK + flips)) {
		flip(regs);
		WRITE_ONCE(flips, flips + 1);
	}
	return tick_again(timer);
}

static int flip_and_back(void (*how)(struct pt_regs *), struct seq_buf *answer)
{
	unsigned long r10_before, r10_between, cs_between;
	static struct hrtimer timer;

	flip = how;
	flips = 0;
	start_ticker(&timer, flip_on_tick);
	asm volatile("movq %%r10, %[r10_before]\n\t"
		     "movq %[mark], %%r13\n"
		     "1: cmpl $1, %[flips]\n\t"
		     "jne 1b\n\t"
		     "movq %%r10, %[r10_between]\n\t"
		     "movq %%cs, %[cs_between]\n\t"
		     "incq %%r13\n"
		     "2: cmpl $2, %[flips]\n\t"
		     "jne 2b\n\t"
		     "xorl %%r13d, %%r13d"
		     : [r10_before] "=&a" (r10_before), [r10_between] "=&c" (r10_between),
		       [cs_between] "=&d" (cs_between)
		     : [mark] "i" (FLIP_MARK), [flips] "m" (flips)
		     : "r13");
	hrtimer_cancel(&timer);
	return seq_buf_printf(answer, "changed=%d",
			      r10_between != r10_before || cs_between != __KERNEL_CS);
}

static void flip_r10(struct pt_regs *regs)
{
	regs->r10 ^= 1;
}

int probe_interrupted_r10(unsigned long unused, struct seq_buf *answer)
{
	return flip_and_back(flip_r10, answer);
}

static void flip_cs(struct pt_regs *regs)
{
	regs->cs ^= __KERNEL_CS ^ TWIN_ENTRY * 8;
}

/* The other segment is a twin of the kernel's, so that running in it does no harm. */
int probe_interrupted_cs(unsigned long unused, struct seq_buf *answer)
{
	struct desc_struct *gdt;
	int err;

	guard(preempt)();
	gdt = get_current_gdt_rw();
	gdt[TWIN_ENTRY] = gdt[GDT_ENTRY_KERNEL_CS];
	err = flip_and_back(flip_cs, answer);
	gdt[TWIN_ENTRY] = (struct desc_struct){ };
	return err;
}
