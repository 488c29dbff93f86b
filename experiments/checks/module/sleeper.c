// SPDX-License-Identifier: GPL-2.0
/* Points a sleeping task at a faithful copy of its stack, and sees whether it goes there. */
#include <linux/delay.h>
#include <linux/sched/task_stack.h>
#include <linux/vmalloc.h>

#include "other_cpu.h"
#include "probes.h"

#define AREA_SIZE	(SHADOW_OFFSET + SHADOW_PLANES * THREAD_SIZE)
#define UNTOUCHED	0x5a
#define WATCHED_BYTES	64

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

	memcpy(copy, sleeper->stack, THREAD_SIZE);
	memcpy(copy + SHADOW_OFFSET, sleeper->stack + SHADOW_OFFSET, AREA_SIZE - SHADOW_OFFSET);
	sleeper->thread.sp += copy - sleeper->stack;
	below = (void *)sleeper->thread.sp - WATCHED_BYTES;
	memset(below, UNTOUCHED, WATCHED_BYTES);

	kthread_stop(sleeper);
	return seq_buf_printf(answer, "moved=%d", !!memchr_inv(below, UNTOUCHED, WATCHED_BYTES));
}
