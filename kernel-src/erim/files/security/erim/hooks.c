// SPDX-License-Identifier: GPL-2.0
/* ERIM's security module. Documentation/admin-guide/LSM/erim.rst describes it. */
#include <linux/ptrace.h>
#include <uapi/linux/lsm.h>

#include "internal.h"

struct lsm_blob_sizes erim_blob_sizes __ro_after_init = {
	.lbs_task = sizeof(struct erim_task),
};

static int erim_task_alloc(struct task_struct *task, unsigned long clone_flags)
{
	struct erim_task *parent = erim_task(current), *child = erim_task(task);

	child->lock = parent->lock;
	if (child->lock)
		refcount_inc(&child->lock->users);
	bitmap_copy(child->denied, parent->denied, ERIM_CALLS);
	erim_init_signals(task);
	return 0;
}

static void erim_task_free(struct task_struct *task)
{
	/* Another module's task_alloc can fail before there is a blob. */
	if (task->security)
		erim_drop_lock(erim_task(task));
}

/* A new program could make domains of its own, so it loses the reserved calls for good. */
static void erim_bprm_committing_creds(const struct linux_binprm *bprm)
{
	struct erim_task *state = erim_task(current);

	if (!state->lock)
		return;
	for (int call = 0; call < ERIM_CALLS; call++)
		if (state->lock->policy.owners[call])
			__set_bit(call, state->denied);
	erim_release_signals();
	erim_drop_lock(state);
	if (bitmap_empty(state->denied, ERIM_CALLS))
		clear_syscall_work(ERIM);
	else
		erim_deny_detours(state);
}

static int erim_task_prctl(int option, unsigned long arg2, unsigned long arg3,
			   unsigned long arg4, unsigned long arg5)
{
	if (option != PR_ERIM_MODULE)
		return -ENOSYS;
	if (arg3 || arg4 || arg5)
		return -EINVAL;
	return arg2 ? erim_lock_process((void __user *)arg2) : 0;
}

static int erim_mmap_file(struct file *file, unsigned long reqprot, unsigned long prot,
			  unsigned long flags)
{
	if (erim_intercepts(prot) && ((prot & PROT_WRITE) || (flags & MAP_TYPE) != MAP_PRIVATE))
		return -EACCES;
	return 0;
}

/* What /proc lists stays open to those who could see it before. */
static int erim_ptrace_access_check(struct task_struct *child, unsigned int mode)
{
	bool only_lists = (mode & PTRACE_MODE_FSCREDS) && !(mode & PTRACE_MODE_ATTACH);

	return READ_ONCE(erim_task(child)->lock) && !only_lists ? -EPERM : 0;
}

static int erim_ptrace_traceme(struct task_struct *parent)
{
	return erim_task(current)->lock ? -EPERM : 0;
}

static const struct lsm_id erim_id = {
	.name = "erim",
	.id = LSM_ID_ERIM,
};

static struct security_hook_list erim_hooks[] __ro_after_init = {
	LSM_HOOK_INIT(task_alloc, erim_task_alloc),
	LSM_HOOK_INIT(task_free, erim_task_free),
	LSM_HOOK_INIT(bprm_committing_creds, erim_bprm_committing_creds),
	LSM_HOOK_INIT(task_prctl, erim_task_prctl),
	LSM_HOOK_INIT(mmap_file, erim_mmap_file),
	LSM_HOOK_INIT(ptrace_access_check, erim_ptrace_access_check),
	LSM_HOOK_INIT(ptrace_traceme, erim_ptrace_traceme),
};

static int __init erim_init(void)
{
	security_add_hooks(erim_hooks, ARRAY_SIZE(erim_hooks), &erim_id);
	return 0;
}

DEFINE_LSM(erim) = {
	.name = "erim",
	.init = erim_init,
	.blobs = &erim_blob_sizes,
};
