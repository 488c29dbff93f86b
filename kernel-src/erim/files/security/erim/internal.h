/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SECURITY_ERIM_INTERNAL_H
#define _SECURITY_ERIM_INTERNAL_H

#include <linux/erim.h>
#include <linux/lsm_hooks.h>
#include <linux/refcount.h>
#include <linux/sched.h>
#include <linux/timer.h>
#include <uapi/linux/erim.h>

/* Shared by a locked process and those that it forks. It never changes. */
struct erim_lock {
	refcount_t users;
	struct erim_policy policy;
};

struct erim_task {
	struct erim_lock *lock;
	/* The calls that an earlier program of this task reserved */
	DECLARE_BITMAP(denied, ERIM_CALLS);

	/* Blocked until the task leaves its domain */
	sigset_t held;
	struct task_struct *task;
	struct timer_list poll;
	struct callback_head review;
	unsigned long review_is_queued;
	/* Queued by the task alone, so that it is never late */
	struct callback_head verify;
	bool must_be_outside;
};

extern struct lsm_blob_sizes erim_blob_sizes;

static inline struct erim_task *erim_task(const struct task_struct *task)
{
	return task->security + erim_blob_sizes.lbs_task;
}

static inline const struct erim_policy *erim_policy(void)
{
	return &erim_task(current)->lock->policy;
}

static inline bool erim_touches_domains(unsigned long start, unsigned long end)
{
	return start < erim_policy()->end && end > erim_policy()->start;
}

#define erim_say(format, ...) \
	pr_info_ratelimited("erim: %s[%d]: " format "\n", current->comm, task_pid_nr(current), \
			    ##__VA_ARGS__)

/* The bytes of a sequence that can lie beyond a seam */
#define ERIM_SEAM	2

/* Why pages are being replaced */
enum erim_occasion {
	ERIM_AT_LOCK,
	ERIM_AT_MMAP,
	ERIM_AT_MPROTECT,
};

unsigned int erim_open_keys(void);
int erim_lock_process(const struct erim_policy __user *policy);
void erim_drop_lock(struct erim_task *state);

int erim_inspect(const u8 *page, unsigned long address, bool at_lock);
int erim_replace(unsigned long start, unsigned long end, unsigned long prot,
		 enum erim_occasion occasion);

void erim_deny_detours(struct erim_task *state);

void erim_init_signals(struct task_struct *task);
void erim_release_signals(void);
void erim_require_outside(void);

#endif /* _SECURITY_ERIM_INTERNAL_H */
