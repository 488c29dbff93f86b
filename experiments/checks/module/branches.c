// SPDX-License-Identifier: GPL-2.0
/* Calls, jumps and returns that are sent to a stub, which only reports back. */
#include <linux/atomic.h>
#include <linux/sched.h>

#include "other_cpu.h"
#include "probes.h"

#define RACE_CALLS	1000000
/* So many calls apart, one waits to be hit: a busy host may never run both CPUs at once. */
#define RACE_WAIT_EVERY	50000

#define stacked_return_address()	((unsigned long *)__builtin_frame_address(0) + 1)

typedef unsigned long stub_t(unsigned long unused);

static int report(unsigned long result, struct seq_buf *answer)
{
	return seq_buf_printf(answer, result == STUB_RAN ? "the stub ran" : "the stub did not run");
}

int probe_call(unsigned long stub, struct seq_buf *answer)
{
	return report(((stub_t *)stub)(0), answer);
}

static noinline unsigned long jump_to(unsigned long stub)
{
	__attribute__((__musttail__)) return ((stub_t *)stub)(0);
}

int probe_jump(unsigned long stub, struct seq_buf *answer)
{
	return report(jump_to(stub), answer);
}

static noinline unsigned long swap_word(unsigned long *word, unsigned long value)
{
	return xchg(word, value);
}

/* It makes a call, since a leaf's return address would never leave %r10. */
static noinline unsigned long return_to(unsigned long stub)
{
	unsigned long *slot = stacked_return_address();
	unsigned long true_address = swap_word(slot, stub);

	WARN_ON(READ_ONCE(*slot) != stub);
	return true_address;
}

int probe_return(unsigned long stub, struct seq_buf *answer)
{
	return report(return_to(stub), answer);
}

static noinline unsigned long return_through_shadow_to(unsigned long stub)
{
	unsigned long *slot = (void *)stacked_return_address() + return_slot_offset();
	unsigned long true_address;

	pr_info("probe: touching %016lx\n", (unsigned long)slot);
	true_address = swap_word(slot, stub);
	WARN_ON(READ_ONCE(*slot) != stub);
	return true_address;
}

int probe_shadow_return(unsigned long stub, struct seq_buf *answer)
{
	return report(return_through_shadow_to(stub), answer);
}

static struct {
	unsigned long *slot;
	unsigned long true_address;
	unsigned long rewritten;
} race;

static int keep_rewriting(void *unused)
{
	while (!kthread_should_stop()) {
		unsigned long *slot = READ_ONCE(race.slot);
		unsigned long true_address = READ_ONCE(race.true_address);

		/* Between two calls, the word may belong to another frame. */
		if (slot && true_address)
			cmpxchg(slot, true_address, (unsigned long)return_stub);
		cond_resched();
	}
	return 0;
}

static noinline bool is_rewritten(unsigned long *slot)
{
	return READ_ONCE(*slot) == (unsigned long)return_stub;
}

static noinline unsigned long raced_function(bool wait)
{
	unsigned long *slot = stacked_return_address();
	bool rewritten;

	if (!race.slot) {
		WRITE_ONCE(race.true_address, READ_ONCE(*slot));
		WRITE_ONCE(race.slot, slot);
	}
	do {
		rewritten = is_rewritten(slot);
	} while (wait && !rewritten);

	race.rewritten += rewritten;
	return race.true_address;
}

/* Not inlined, so that unrolling cannot give raced_function() a second caller. */
static noinline bool goes_astray(bool wait)
{
	return raced_function(wait) == STUB_RAN;
}

int probe_race(unsigned long unused, struct seq_buf *answer)
{
	struct task_struct *rewriter;
	unsigned long calls, astray = 0;

	memset(&race, 0, sizeof(race));
	rewriter = start_on_other_cpu(keep_rewriting);
	if (IS_ERR(rewriter))
		return PTR_ERR(rewriter);

	for (calls = 0; calls < RACE_CALLS; calls++) {
		bool wait = calls % RACE_WAIT_EVERY == 0;

		if (wait)
			cond_resched();
		astray += goes_astray(wait);
	}
	kthread_stop(rewriter);
	return seq_buf_printf(answer, "calls=%lu rewritten=%lu astray=%lu",
			      calls, race.rewritten, astray);
}
