// SPDX-License-Identifier: GPL-2.0
/* Static keys and calls, for which the kernel patches code that it may not be able to read. */
#include <linux/jump_label.h>
#include <linux/static_call.h>

#include "other_cpu.h"
#include "probes.h"

#define ROUNDS	200

static DEFINE_STATIC_KEY_FALSE(probed_key);

static noinline bool branch_is_taken(void)
{
	return static_branch_unlikely(&probed_key);
}

int probe_static_key(unsigned long unused, struct seq_buf *answer)
{
	seq_buf_printf(answer, "before=%d", branch_is_taken());
	static_branch_enable(&probed_key);
	seq_buf_printf(answer, " enabled=%d", branch_is_taken());
	static_branch_disable(&probed_key);
	return seq_buf_printf(answer, " disabled=%d", branch_is_taken());
}

static struct {
	unsigned long laps;
	bool taken;
} onlooker;

static int keep_branching(void *unused)
{
	while (!kthread_should_stop()) {
		WRITE_ONCE(onlooker.taken, branch_is_taken());
		/* Whoever sees the lap must see its branch too. */
		smp_store_release(&onlooker.laps, onlooker.laps + 1);
		cpu_relax();
		cond_resched();
	}
	return 0;
}

static bool other_cpu_takes_branch(void)
{
	unsigned long before = READ_ONCE(onlooker.laps);

	/* The lap that is under way may have begun before the patch. */
	smp_cond_load_acquire(&onlooker.laps, VAL - before >= 2);
	return READ_ONCE(onlooker.taken);
}

int probe_static_key_in_use(unsigned long unused, struct seq_buf *answer)
{
	struct task_struct *task = start_on_other_cpu(keep_branching);
	unsigned int enabled = 0, disabled = 0;

	if (IS_ERR(task))
		return PTR_ERR(task);
	for (int round = 0; round < ROUNDS; round++) {
		static_branch_enable(&probed_key);
		enabled += other_cpu_takes_branch();
		static_branch_disable(&probed_key);
		disabled += other_cpu_takes_branch();
		cond_resched();
	}
	kthread_stop(task);
	return seq_buf_printf(answer, "enabled=%u disabled=%u", enabled, disabled);
}

static void add_one(int *sum)
{
	*sum += 1;
}

static void add_ten(int *sum)
{
	*sum += 10;
}

DEFINE_STATIC_CALL_NULL(probed_call, add_one);

/* A call and a tail call, which are patched in different ways. */
static noinline void call_twice(int *sum)
{
	static_call_cond(probed_call)(sum);
	static_call_cond(probed_call)(sum);
}

static int sum_of_two_calls(void)
{
	int sum = 0;

	call_twice(&sum);
	return sum;
}

int probe_static_call(unsigned long unused, struct seq_buf *answer)
{
	seq_buf_printf(answer, "null=%d", sum_of_two_calls());
	static_call_update(probed_call, add_one);
	seq_buf_printf(answer, " one=%d", sum_of_two_calls());
	static_call_update(probed_call, add_ten);
	seq_buf_printf(answer, " ten=%d", sum_of_two_calls());
	static_call_update(probed_call, NULL);
	return seq_buf_printf(answer, " null=%d", sum_of_two_calls());
}
