/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
#ifndef _UAPI_LINUX_ERIM_H
#define _UAPI_LINUX_ERIM_H

#include <linux/types.h>

/* Locks the process by the policy at arg2. With 0 there, it only succeeds. */
#define PR_ERIM_MODULE	0x45524d4d

#define ERIM_FORMS	16
#define ERIM_CALLS	512

/* The bytes that make a WRPKRU safe. An unused form has the size 0. */
struct erim_form {
	__u8 size;
	__u8 wrpkru_at;
	/* Safe only in code that is there before the lock. */
	__u8 is_entrance;
	__u8 bytes[29];
};

/* A set of keys has bit N for key N. */
struct erim_policy {
	/* The addresses of the domains */
	__u64 start;
	__u64 end;
	__u32 secret_keys;
	__u32 readable_keys;
	struct erim_form forms[ERIM_FORMS];
	/* By system call: one of these keys must be open, unless there are none. */
	__u16 owners[ERIM_CALLS];
};

#endif /* _UAPI_LINUX_ERIM_H */
