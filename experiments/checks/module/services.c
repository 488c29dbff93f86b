// SPDX-License-Identifier: GPL-2.0
/* Parts of the kernel that read code or depend on the stack's layout, and must keep working. */
#include <linux/bug.h>
#include <linux/ptrace.h>
#include <linux/sched.h>
#include <asm/unwind.h>

#include "probes.h"
#include "ticker.h"

#define BACKTRACES	200

int probe_warn(unsigned long unused, struct seq_buf *answer)
{
	WARN(true, "probe: a warning on request\n");
	return seq_buf_printf(answer, "went on");
}

int probe_bug(unsigned long unused, struct seq_buf *answer)
{
	/* An invalid opcode that is in no table, so that the oops dumps the code around it. */
	asm volatile("ud2");
	unreachable();
}

/* Whole means: without an error, all the way to the user's registers. */
static noinline bool backtrace_is_whole(struct seq_buf *names)
{
	struct unwind_state state;

	for (unwind_start(&state, current, NULL, NULL); !unwind_done(&state);
	     unwind_next_frame(&state)) {
		struct pt_regs *regs = unwind_get_entry_regs(&state, NULL);

		if (regs && user_mode(regs))
			return !unwind_error(&state);
		if (!unwind_get_return_address(&state))
			return false;
		if (names)
			seq_buf_printf(names, "%ps < ", (void *)unwind_get_return_address(&state));
	}
	return false;
}

int probe_backtrace(unsigned long unused, struct seq_buf *answer)
{
	return seq_buf_printf(answer, backtrace_is_whole(answer) ? "user mode" : "broken");
}

static unsigned int backtraces, broken_backtraces;

static enum hrtimer_restart take_backtrace(struct hrtimer *timer)
{
	if (backtraces == BACKTRACES)
		return HRTIMER_NORESTART;
	broken_backtraces += !backtrace_is_whole(NULL);
	WRITE_ONCE(backtraces, backtraces + 1);
	return tick_again(timer);
}

static noinline unsigned int backtraces_taken(void)
{
	return READ_ONCE(backtraces);
}

/* The interrupts land in the sequences around a call and a return. */
int probe_interrupted_backtraces(unsigned long unused, struct seq_buf *answer)
{
	static struct hrtimer timer;

	backtraces = 0;
	broken_backtraces = 0;
	/* A kernel thread's backtrace never reaches user mode. */
	scoped_guard(preempt) {
		start_ticker(&timer, take_backtrace);
		while (backtraces_taken() < BACKTRACES)
			barrier();
	}
	hrtimer_cancel(&timer);
	return seq_buf_printf(answer, "taken=%u broken=%u", backtraces, broken_backtraces);
}

/* Counts the levels whose buffer was aligned, and outlived the calls below it. */
static noinline int realigned_frames(int depth)
{
	u8 buffer[64] __aligned(64);
	u8 *address = buffer;
	int below;

	OPTIMIZER_HIDE_VAR(address);
	memset(address, depth, sizeof(buffer));
	below = depth > 1 ? realigned_frames(depth - 1) : backtrace_is_whole(NULL) - 1;
	return below + (IS_ALIGNED((unsigned long)address, 64) &&
			!memchr_inv(address, depth, sizeof(buffer)));
}

int probe_realign(unsigned long unused, struct seq_buf *answer)
{
	return seq_buf_printf(answer, "intact=%d", realigned_frames(8));
}

static noinline unsigned long descend(unsigned long levels)
{
	/* Few large frames keep the panic's backtrace short. */
	unsigned long ballast[96] = { levels };

	if (levels)
		ballast[0] = descend(levels - 1);
	barrier_data(ballast);
	return ballast[0] + 1;
}

int probe_overflow(unsigned long unused, struct seq_buf *answer)
{
	return seq_buf_printf(answer, "came back from %lu calls", descend(THREAD_SIZE));
}
