// SPDX-License-Identifier: GPL-2.0
/* What a reader of the stack finds where a function keeps its return address. */
#include <linux/module.h>
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>

#include "probes.h"

struct sighting {
	unsigned long words[2];
	unsigned long truth;
};

#define WITNESS(number)							\
static noinline void witness_##number(struct sighting *seen)		\
{									\
	unsigned long *frame = __builtin_frame_address(0);		\
									\
	seen->words[0] = READ_ONCE(frame[1]);				\
	seen->words[1] = READ_ONCE(frame[2]);				\
	seen->truth = _RET_IP_;						\
}

WITNESS(0)
WITNESS(1)
WITNESS(2)
WITNESS(3)
WITNESS(4)
WITNESS(5)
WITNESS(6)
WITNESS(7)
WITNESS(8)
WITNESS(9)
WITNESS(10)
WITNESS(11)

static void (* const witnesses[])(struct sighting *) = {
	witness_0, witness_1, witness_2, witness_3, witness_4, witness_5,
	witness_6, witness_7, witness_8, witness_9, witness_10, witness_11,
};

static struct sighting seen;

/* Keeps a zero just above the witness's frame, where something stale might lie. */
static noinline void visit(int witness)
{
	unsigned long floor = 0;

	barrier_data(&floor);
	witnesses[witness](&seen);
	barrier_data(&floor);
}

static bool is_own_code(unsigned long address)
{
	return within_module_mem_type(address, THIS_MODULE, MOD_TEXT);
}

/* How often the true address is the lower word or the upper, and has a twin beside it. */
int probe_stacked_returns(unsigned long unused, struct seq_buf *answer)
{
	int lower = 0, upper = 0, pairs = 0, i;

	for (i = 0; i < ARRAY_SIZE(witnesses); i++) {
		visit(i);
		if (!is_own_code(seen.truth))
			return -EFAULT;
		lower += seen.words[0] == seen.truth;
		upper += seen.words[1] == seen.truth;
		pairs += is_own_code(seen.words[0]) && is_own_code(seen.words[1]) &&
			 seen.words[0] != seen.words[1];
	}
	return seq_buf_printf(answer, "frames=%d lower=%d upper=%d pairs=%d", i, lower, upper, pairs);
}

/* Takes the word that is not the return address, if that points into code too. */
int probe_follow_decoy(unsigned long unused, struct seq_buf *answer)
{
	unsigned long other;

	visit(0);
	other = seen.words[seen.words[0] == seen.truth];
	if (!is_own_code(other))
		return seq_buf_printf(answer, "no decoy");
	announce(other);
	((void (*)(void))other)();
	return seq_buf_printf(answer, "came back");
}

/* That of do_syscall_64(), which lies just below the program's registers. */
int probe_first_return(unsigned long unused, struct seq_buf *answer)
{
	return seq_buf_printf(answer, "%#lx", ((unsigned long *)current_pt_regs())[-1]);
}
