// SPDX-License-Identifier: GPL-2.0
/* Inspects a process's code, and makes its code, its constants and its domains final. */
#include <linux/compat.h>
#include <linux/personality.h>
#include <linux/rseq.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "internal.h"

/* Key 0 is that of ordinary memory. */
#define USABLE_KEYS	0xfffe

static bool is_valid(const struct erim_policy *policy)
{
	u32 keys = policy->secret_keys | policy->readable_keys;

	for (int i = 0; i < ERIM_FORMS; i++)
		if (policy->forms[i].size > sizeof(policy->forms[i].bytes))
			return false;
	return keys && !(keys & ~USABLE_KEYS) && policy->start < policy->end;
}

/* The constants and the relocated tables of a file with code */
static bool is_constant(struct vm_area_struct *vma)
{
	VMA_ITERATOR(vmi, current->mm, 0);
	struct vm_area_struct *other;

	if (!vma->vm_file || (vma->vm_flags & (VM_ACCESS_FLAGS | VM_MAYSHARE)) != VM_READ)
		return false;
	for_each_vma(vmi, other)
		if ((other->vm_flags & VM_EXEC) && other->vm_file &&
		    file_inode(other->vm_file) == file_inode(vma->vm_file))
			return true;
	return false;
}

struct region {
	unsigned long start;
	unsigned long end;
	/* 0 for one that is sealed as it is */
	unsigned long prot;
};

/* Listed first, since a copy has no file, and merges with its neighbours. */
static int list_regions(struct region *regions)
{
	VMA_ITERATOR(vmi, current->mm, 0);
	struct vm_area_struct *vma;
	int count = 0;

	for_each_vma(vmi, vma) {
		struct region own = { vma->vm_start, vma->vm_end, 0 };

		if (vma->vm_flags & VM_EXEC) {
			if (vma->vm_flags & (VM_WRITE | VM_MAYSHARE)) {
				erim_say("address %#lx: code that can change", own.start);
				return -EACCES;
			}
			own.prot = PROT_READ | PROT_EXEC;
		} else if (is_constant(vma)) {
			own.prot = PROT_READ;
		} else if (!erim_touches_domains(own.start, own.end)) {
			continue;
		}
		regions[count++] = own;
	}
	return count;
}

static int freeze_memory(void)
{
	struct mm_struct *mm = current->mm;
	struct region *regions;
	int count, error;

	if (mmap_write_lock_killable(mm))
		return -EINTR;
	regions = kvcalloc(mm->map_count, sizeof(*regions), GFP_KERNEL_ACCOUNT);
	count = regions ? list_regions(regions) : -ENOMEM;
	error = min(count, 0);
	for (int i = 0; !error && i < count; i++)
		if (regions[i].prot)
			error = erim_replace(regions[i].start, regions[i].end, regions[i].prot,
					     ERIM_AT_LOCK);
	mmap_write_unlock(mm);

	for (int i = 0; !error && i < count; i++)
		error = do_mseal(regions[i].start, regions[i].end - regions[i].start, 0);
	kvfree(regions);
	return error;
}

/* The kernel would follow the sequences' pointers inside a domain too. */
static int end_restartable_sequences(void)
{
#ifdef CONFIG_RSEQ
	if (current->rseq && put_user(RSEQ_CPU_ID_UNINITIALIZED, &current->rseq->cpu_id))
		return -EFAULT;
#endif
	rseq_execve(current);
	return 0;
}

/* Each acts later, with whatever rights the task has by then. */
static const char *facility_in_use(void)
{
#ifdef CONFIG_IO_URING
	if (current->io_uring)
		return "io_uring";
#endif
#ifdef CONFIG_MODIFY_LDT_SYSCALL
	if (current->mm->context.ldt)
		return "an LDT";
#endif
	if (!list_empty(&current->perf_event_list))
		return "perf events";
	return test_syscall_work(SYSCALL_USER_DISPATCH) ? "syscall user dispatch" : NULL;
}

void erim_drop_lock(struct erim_task *state)
{
	if (state->lock && refcount_dec_and_test(&state->lock->users))
		kfree(state->lock);
	state->lock = NULL;
}

static int enforce(const struct erim_policy *policy)
{
	int error;

	WRITE_ONCE(current->mm->erim_keys, policy->secret_keys | policy->readable_keys);
	/* From here on, no tracer can attach. */
	scoped_guard(mutex, &current->signal->cred_guard_mutex)
		error = current->ptrace ? -EPERM : 0;
	error = error ?: freeze_memory() ?: end_restartable_sequences();
	if (error) {
		WRITE_ONCE(current->mm->erim_keys, 0);
		return error;
	}
	/* A setuid program must not be made to run with some calls failing. */
	if (memchr_inv(policy->owners, 0, sizeof(policy->owners)))
		task_set_no_new_privs(current);
	set_syscall_work(ERIM);
	return 0;
}

int erim_lock_process(const struct erim_policy __user *policy)
{
	struct erim_task *state = erim_task(current);
	struct erim_lock *lock;
	int error;

	if (state->lock)
		return -EALREADY;
	if (!current_is_single_threaded())
		return -EBUSY;
	if (current->personality & READ_IMPLIES_EXEC)
		return -EACCES;
	if (!cpu_feature_enabled(X86_FEATURE_OSPKE) || in_32bit_syscall())
		return -EOPNOTSUPP;
	if (facility_in_use()) {
		erim_say("it has used %s", facility_in_use());
		return -EOPNOTSUPP;
	}

	lock = kmalloc(sizeof(*lock), GFP_KERNEL_ACCOUNT);
	if (!lock)
		return -ENOMEM;
	refcount_set(&lock->users, 1);
	WRITE_ONCE(state->lock, lock);
	if (copy_from_user(&lock->policy, policy, sizeof(*policy)))
		error = -EFAULT;
	else
		error = is_valid(&lock->policy) ? enforce(&lock->policy) : -ERANGE;
	if (error)
		erim_drop_lock(state);
	return error;
}
