// SPDX-License-Identifier: GPL-2.0
/* The system calls that a locked process may not make, or only inside a domain. */
#include <linux/compat.h>
#include <linux/nospec.h>
#include <linux/personality.h>
#include <linux/prctl.h>
#include <linux/userfaultfd.h>

#include <asm/syscall.h>
#include <asm/unistd.h>

#include "internal.h"

/* Each would let something else do the work of a reserved call. */
void erim_deny_detours(struct erim_task *state)
{
	static const u16 detours[] = {
		__NR_io_uring_setup, __NR_io_uring_enter, __NR_io_uring_register,
		__NR_ptrace, __NR_process_vm_readv, __NR_process_vm_writev, __NR_pidfd_getfd,
	};

	for (int i = 0; i < ARRAY_SIZE(detours); i++)
		__set_bit(detours[i], state->denied);
}

static int refusal_when_locked(struct pt_regs *regs, unsigned int number)
{
	u32 first = regs->di, second = regs->si;

	switch (number) {
	/* They write PKRU, or make code that is not inspected. */
	case __NR_pkey_alloc:
	case __NR_pkey_free:
		return -EPERM;
	case __NR_personality:
		return first != U32_MAX && (first & READ_IMPLIES_EXEC) ? -EPERM : 0;
	case __NR_rt_sigreturn:
		erim_require_outside();
		return 0;

	/* They reach memory whatever its key, or after they have returned. */
	case __NR_ptrace:
	case __NR_process_vm_readv:
	case __NR_process_vm_writev:
	case __NR_pidfd_getfd:
	case __NR_userfaultfd:
	case __NR_perf_event_open:
		return -EPERM;
	case __NR_ioctl:
		return second == USERFAULTFD_IOC_NEW ? -EPERM : 0;
	case __NR_io_uring_setup:
	case __NR_io_uring_enter:
	case __NR_io_uring_register:
		return -ENOSYS;

	/* They divert trusted code, or fake the result of its calls. */
	case __NR_rseq:
		return -ENOSYS;
	case __NR_modify_ldt:
	case __NR_seccomp:
		return -EPERM;
	case __NR_prctl:
		return first == PR_SET_MM || first == PR_SET_SECCOMP ||
		       first == PR_SET_SYSCALL_USER_DISPATCH ? -EPERM : 0;
	}
	return 0;
}

static int refusal(struct pt_regs *regs, unsigned int number)
{
	struct erim_task *state = erim_task(current);
	unsigned int owners;

	/* The calls of i386 and x32 have other numbers. */
	if (in_32bit_syscall() || number >= ERIM_CALLS)
		return -ENOSYS;
	number = array_index_nospec(number, ERIM_CALLS);
	if (test_bit(number, state->denied))
		return -EPERM;
	if (!state->lock)
		return 0;
	owners = state->lock->policy.owners[number];
	if (owners && !(owners & erim_open_keys()))
		return -EPERM;
	if (!sigisemptyset(&state->held) && !erim_open_keys())
		erim_release_signals();
	return refusal_when_locked(regs, number);
}

bool erim_refuses_syscall(struct pt_regs *regs)
{
	int error = refusal(regs, syscall_get_nr(current, regs));

	if (error)
		syscall_set_return_value(current, regs, error, 0);
	return error;
}
