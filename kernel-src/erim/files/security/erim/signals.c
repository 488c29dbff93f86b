// SPDX-License-Identifier: GPL-2.0
/* A signal's frame never holds a domain's registers or rights, and never lies in one. */
#include <linux/pkeys.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/task_work.h>
#include <linux/uaccess.h>

#include <asm/pkru.h>

#include "internal.h"

/* Those of the domains whose rights this task has. */
unsigned int erim_open_keys(void)
{
	const struct erim_policy *policy = erim_policy();
	unsigned long keys = policy->secret_keys | policy->readable_keys;
	unsigned int key, open = 0;
	u32 pkru = read_pkru();

	for_each_set_bit(key, &keys, BITS_PER_TYPE(u16))
		if (policy->secret_keys & BIT(key) ? __pkru_allows_read(pkru, key) :
						     __pkru_allows_write(pkru, key))
			open |= BIT(key);
	return open;
}

/* A dying task follows pointers that untrusted code gave it, to its id and its futexes. */
void erim_shut_domains(void)
{
	unsigned long keys = current->mm->erim_keys;
	u32 pkru = read_pkru();
	unsigned int key;

	for_each_set_bit(key, &keys, BITS_PER_TYPE(u16))
		pkru |= PKRU_AD_BIT << key * PKRU_BITS_PER_PKEY;
	write_pkru(pkru);
}

/* A gate does not enter the kernel, so the task is looked at with every tick. */
static void poll_later(struct erim_task *state)
{
	get_task_struct(state->task);
	if (mod_timer(&state->poll, jiffies + 1))
		put_task_struct(state->task);
}

static void on_tick(struct timer_list *timer)
{
	struct erim_task *state = from_timer(state, timer, poll);

	if (!test_and_set_bit(0, &state->review_is_queued))
		task_work_add(state->task, &state->review, TWA_RESUME);
	put_task_struct(state->task);
}

void erim_release_signals(void)
{
	struct erim_task *state = erim_task(current);
	sigset_t blocked;

	sigandnsets(&blocked, &current->blocked, &state->held);
	sigemptyset(&state->held);
	set_current_blocked(&blocked);
}

/* These two run before the task returns to user mode. */
static void review(struct callback_head *unused)
{
	struct erim_task *state = erim_task(current);

	clear_bit_unlock(0, &state->review_is_queued);
	if (!state->lock || (current->flags & PF_EXITING) || sigisemptyset(&state->held))
		return;
	if (erim_open_keys())
		poll_later(state);
	else
		erim_release_signals();
}

static void verify(struct callback_head *unused)
{
	erim_task(current)->must_be_outside = false;
	if ((current->flags & PF_EXITING) || !erim_open_keys())
		return;
	erim_say("a signal's frame opened a domain");
	erim_shut_domains();
	force_sig(SIGKILL);
}

void erim_require_outside(void)
{
	struct erim_task *state = erim_task(current);

	if (!state->must_be_outside)
		task_work_add(current, &state->verify, TWA_RESUME);
	state->must_be_outside = true;
}

void erim_init_signals(struct task_struct *task)
{
	struct erim_task *state = erim_task(task);

	state->task = task;
	state->held = erim_task(current)->held;
	timer_setup(&state->poll, on_tick, 0);
	init_task_work(&state->review, review);
	init_task_work(&state->verify, verify);
}

/* Under the siglock. The caller queues the signal again. A fault recurs, and is then fatal. */
bool erim_holds_signal(int signr)
{
	struct erim_task *state = erim_task(current);

	if (!erim_open_keys())
		return false;
	sigaddset(&current->blocked, signr);
	/* A mask that is about to be restored undoes that, and the signal may come again. */
	if (!test_restore_sigmask()) {
		sigaddset(&state->held, signr);
		poll_later(state);
	}
	return true;
}

/* The kernel opens every key to write a frame, and leaves them open if that fails. */
bool erim_refuses_frame(unsigned long start, unsigned long end)
{
	erim_require_outside();
	/* Or the frame would keep them blocked. */
	erim_release_signals();
	if (start < end && !erim_touches_domains(untagged_addr(start), untagged_addr(end)))
		return false;
	erim_say("a signal's stack lies in a domain");
	force_sig(SIGKILL);
	return true;
}
