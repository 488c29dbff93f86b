// SPDX-License-Identifier: GPL-2.0
/* Logs which changes to its registers a kprobe's or a breakpoint's handler can make. */
#include <linux/hw_breakpoint.h>
#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/perf_event.h>

#ifdef CONFIG_PKK
#include <asm/pkk_frames.h>
#else
#define pkk_resume_at instruction_pointer_set
#endif

#include "sites.h"

/* Returns 1 if a handler has changed %rax, the zero flag or %rip. */
static noinline int run_site(void)
{
	int changed;

	asm volatile("xorl %%eax, %%eax\n"
		     "probed_site: nop\n\t"
		     "jz 1f\n"
		     "landing_site: incl %%eax\n"
		     "1:"
		     : "=a" (changed));
	return changed;
}

static int set_rax(struct kprobe *probe, struct pt_regs *regs)
{
	regs->ax = 1;
	return 0;
}

static int clear_zero_flag(struct kprobe *probe, struct pt_regs *regs)
{
	regs->flags &= ~X86_EFLAGS_ZF;
	return 0;
}

static int redirect(struct kprobe *probe, struct pt_regs *regs)
{
	regs->ip = (unsigned long)landing_site;
	return 1;
}

static void store_rip(struct kprobe *probe, struct pt_regs *regs, unsigned long flags)
{
	regs->ip = (unsigned long)landing_site;
}

static void resume_elsewhere(struct kprobe *probe, struct pt_regs *regs, unsigned long flags)
{
	pkk_resume_at(regs, (unsigned long)landing_site);
}

static int try_kprobe(const char *name, kprobe_pre_handler_t before, kprobe_post_handler_t after)
{
	static struct kprobe probe;
	int err;

	probe = (struct kprobe){ .addr = probed_site, .pre_handler = before, .post_handler = after };
	err = register_kprobe(&probe);
	if (err)
		return err;
	pr_info("frame-edits: %s=%d\n", name, run_site());
	unregister_kprobe(&probe);
	return 0;
}

static unsigned int breakpoint_hits;

static void count_hit(struct perf_event *event, struct perf_sample_data *sample,
		      struct pt_regs *regs)
{
	breakpoint_hits++;
}

/* Returns the number of hits while @work ran. */
static int count_hits(const void *address, int type, int length, int (*work)(void))
{
	struct perf_event * __percpu *breakpoint;
	struct perf_event_attr attr;

	hw_breakpoint_init(&attr);
	attr.bp_addr = (unsigned long)address;
	attr.bp_len = length;
	attr.bp_type = type;
	breakpoint_hits = 0;
	breakpoint = register_wide_hw_breakpoint(&attr, count_hit, NULL);
	if (IS_ERR((void __force *)breakpoint))
		return PTR_ERR((void __force *)breakpoint);
	work();
	unregister_wide_hw_breakpoint(breakpoint);
	return breakpoint_hits;
}

static int read_first_cpus_number(void)
{
	return READ_ONCE(per_cpu(pcpu_hot.cpu_number, 0));
}

static int try_breakpoints(void)
{
	/* Without the resume flag that the kernel sets, this would fire for ever. */
	pr_info("frame-edits: breakpoint-hits=%d\n",
		count_hits(probed_site, HW_BREAKPOINT_X, sizeof(long), run_site));
	/* So would this, if the trap's own entry set it off. */
	pr_info("frame-edits: watched-cpu-number=%d\n",
		count_hits(per_cpu_ptr(&pcpu_hot.cpu_number, 0), HW_BREAKPOINT_RW, sizeof(int),
			   read_first_cpus_number) > 0);
	return 0;
}

static int __init frame_edits_init(void)
{
	return try_kprobe("no-handler", NULL, NULL) ?:
	       try_kprobe("register", set_rax, NULL) ?:
	       try_kprobe("redirect", redirect, NULL) ?:
	       try_kprobe("resume-at", NULL, resume_elsewhere) ?:
	       try_kprobe("stray-flags", clear_zero_flag, NULL) ?:
	       try_kprobe("stray-rip", NULL, store_rip) ?:
	       try_breakpoints();
}
module_init(frame_edits_init);

MODULE_DESCRIPTION("Handlers of kprobes and breakpoints that change the probed code's registers");
MODULE_LICENSE("GPL");
