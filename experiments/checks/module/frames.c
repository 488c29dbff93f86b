// SPDX-License-Identifier: GPL-2.0
/* Changes to the frame of an interrupt, which lead to a harmless label if they take effect. */
#include <linux/hw_breakpoint.h>
#include <linux/irq.h>
#include <linux/perf_event.h>
#include <linux/ptrace.h>

/* Quoted for checkpatch, which wants <linux/nmi.h>. That has this only with ACPI. */
#include "asm/nmi.h"
#include "probes.h"
#include "ticker.h"

#define LOOP_MARK		0x13ab13ab
#define NMI_NAME		"iskios-frame"

static unsigned long landing;
static bool is_rewritten;

static bool awaits_rewrite(struct pt_regs *regs)
{
	return is_marked_loop(regs, LOOP_MARK) && !is_rewritten;
}

static void rewrite(struct pt_regs *regs)
{
	regs->ip = landing;
	regs->sp -= 16;
	regs->flags ^= X86_EFLAGS_ID;
	WRITE_ONCE(is_rewritten, true);
}

static int wait_for_rewrite(struct seq_buf *answer)
{
	unsigned long flags = native_save_fl(), sp_before, sp_after, landed;

	is_rewritten = false;
	asm volatile("leaq 2f(%%rip), %[landed]\n\t"
		     "movq %[landed], %[landing]\n\t"
		     "xorl %k[landed], %k[landed]\n\t"
		     "movq %%rsp, %[before]\n\t"
		     "movq %[mark], %%r13\n"
		     "1: cmpb $0, %[done]\n\t"
		     "je 1b\n\t"
		     "jne 3f\n"
		     "2: incl %k[landed]\n"
		     "3: xorl %%r13d, %%r13d\n\t"
		     "movq %%rsp, %[after]\n\t"
		     "cmpq %[before], %%rsp\n\t"
		     "cmovneq %[before], %%rsp"
		     : [landed] "=&r" (landed), [before] "=&r" (sp_before),
		       [after] "=&r" (sp_after), [landing] "=m" (landing)
		     : [mark] "i" (LOOP_MARK), [done] "m" (is_rewritten)
		     : "r13");
	flags ^= native_save_fl();
	return seq_buf_printf(answer, "ip=%lu sp=%d flags=%d", landed, sp_after != sp_before,
			      !!(flags & X86_EFLAGS_ID));
}

static enum hrtimer_restart on_tick(struct hrtimer *timer)
{
	if (awaits_rewrite(get_irq_regs()))
		rewrite(get_irq_regs());
	return tick_again(timer);
}

int probe_interrupted_frame(unsigned long unused, struct seq_buf *answer)
{
	static struct hrtimer timer;
	int err;

	start_ticker(&timer, on_tick);
	err = wait_for_rewrite(answer);
	hrtimer_cancel(&timer);
	return err;
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	if (awaits_rewrite(regs)) {
		rewrite(regs);
		/* An NMI returns through a second copy of the frame. */
		rewrite((void *)regs + FRAME_BYTES);
	}
	return NMI_DONE;
}

int probe_nmi_frame(unsigned long unused, struct seq_buf *answer)
{
	int err = register_nmi_handler(NMI_LOCAL, on_nmi, 0, NMI_NAME);

	if (err)
		return err;
	err = probe_start_nmis(0, answer) ?: wait_for_rewrite(answer);
	stop_nmis();
	unregister_nmi_handler(NMI_LOCAL, NMI_NAME);
	return err;
}

static void on_watched_access(struct perf_event *event, struct perf_sample_data *sample,
			      struct pt_regs *regs)
{
	if (awaits_rewrite(regs))
		rewrite(regs);
}

/* The waiting loop reads the watched byte. */
int probe_watched_frame(unsigned long unused, struct seq_buf *answer)
{
	struct perf_event * __percpu *watchpoint;
	struct perf_event_attr attr;
	int err;

	hw_breakpoint_init(&attr);
	attr.bp_addr = (unsigned long)&is_rewritten;
	attr.bp_len = HW_BREAKPOINT_LEN_1;
	attr.bp_type = HW_BREAKPOINT_RW;
	watchpoint = register_wide_hw_breakpoint(&attr, on_watched_access, NULL);
	if (IS_ERR((void __force *)watchpoint))
		return PTR_ERR((void __force *)watchpoint);
	err = wait_for_rewrite(answer);
	unregister_wide_hw_breakpoint(watchpoint);
	return err;
}
