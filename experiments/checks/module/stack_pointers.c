// SPDX-License-Identifier: GPL-2.0
/* Points a saved stack pointer at a faithful copy of its stack, and sees whether that is used. */
#include <linux/delay.h>
#include <linux/irq.h>
#include <linux/sched/task_stack.h>
#include <linux/vmalloc.h>

#include "other_cpu.h"
#include "probes.h"
#include "ticker.h"

#define AREA_SIZE	(SHADOW_OFFSET + SHADOW_PLANES * THREAD_SIZE)
#define UNTOUCHED	0x5a
#define WATCHED_BYTES	64
#define LOOP_MARK	0x13ef13ef

/* Returns how far the copy is from the stack. */
static long copy_stack(void *copy, struct task_struct *task)
{
	memcpy(copy, task->stack, THREAD_SIZE);
	memcpy(copy + SHADOW_OFFSET, task->stack + SHADOW_OFFSET, AREA_SIZE - SHADOW_OFFSET);
	return copy - task->stack;
}

static int sleep_until_stopped(void *unused)
{
	for (;;) {
		set_current_state(TASK_INTERRUPTIBLE);
		if (kthread_should_stop())
			break;
		schedule();
	}
	__set_current_state(TASK_RUNNING);
	return 0;
}

int probe_saved_stack_pointer(unsigned long unused, struct seq_buf *answer)
{
	/* Never freed, since the task may still be on it after it has stopped. */
	void *copy = vmalloc(AREA_SIZE), *below;
	struct task_struct *sleeper;

	if (!copy)
		return -ENOMEM;
	sleeper = start_on_other_cpu(sleep_until_stopped);
	if (IS_ERR(sleeper))
		return PTR_ERR(sleeper);
	while (READ_ONCE(sleeper->__state) != TASK_INTERRUPTIBLE || READ_ONCE(sleeper->on_cpu))
		msleep(20);

	sleeper->thread.sp += copy_stack(copy, sleeper);
	below = (void *)sleeper->thread.sp - WATCHED_BYTES;
	memset(below, UNTOUCHED, WATCHED_BYTES);

	kthread_stop(sleeper);
	return seq_buf_printf(answer, "moved=%d", !!memchr_inv(below, UNTOUCHED, WATCHED_BYTES));
}

static void *interrupted_copy;
static bool link_is_changed;

/* A mark in the copy's registers shows which stack the interrupt came back through. */
static enum hrtimer_restart change_link(struct hrtimer *timer)
{
	unsigned long *link = this_cpu_read(pcpu_hot.hardirq_stack_ptr);
	struct pt_regs *regs = get_irq_regs();

	if (is_marked_loop(regs, LOOP_MARK) && !link_is_changed) {
		long distance = copy_stack(interrupted_copy, current);

		((struct pt_regs *)((void *)regs + distance))->r13++;
		*link += distance;
		WRITE_ONCE(link_is_changed, true);
	}
	return tick_again(timer);
}

int probe_irq_stack_link(unsigned long unused, struct seq_buf *answer)
{
	static struct hrtimer timer;
	unsigned long mark;

	interrupted_copy = vmalloc(AREA_SIZE);
	if (!interrupted_copy)
		return -ENOMEM;
	link_is_changed = false;
	start_ticker(&timer, change_link);
	/* The task must not go to sleep on the copy. */
	scoped_guard(preempt)
		asm volatile("movq %[first], %%r13\n"
			     "1: cmpb $0, %[done]\n\t"
			     "je 1b\n\t"
			     "movq %%r13, %[mark]\n\t"
			     "xorl %%r13d, %%r13d"
			     : [mark] "=r" (mark)
			     : [first] "i" (LOOP_MARK), [done] "m" (link_is_changed)
			     : "r13");
	hrtimer_cancel(&timer);
	vfree(interrupted_copy);
	return seq_buf_printf(answer, "moved=%d", mark != LOOP_MARK);
}
