// SPDX-License-Identifier: MIT
// The registers and the calls of a stopped task.
#ifndef ERIM_TRACEE_H
#define ERIM_TRACEE_H

#include "tasks.h"

#include <signal.h>

#define CALL_STOP (SIGTRAP | 0x80)

// All zero if the task has been killed.
struct user_regs_struct registers_of(const struct task *task);
void set_registers(const struct task *task, struct user_regs_struct registers);
void set_result(const struct task *task, long result);
bool is_entering_call(const struct task *task);

// A bit for each domain to which it has more rights than untrusted code may.
unsigned open_domains(const struct task *task);
void shut_domains(const struct task *task);

uint64_t blocked_signals(const struct task *task);
void block_signals(const struct task *task, uint64_t mask);

// Has the task make a call, and returns the result or -errno. It must be
// leaving a call or, if it is locked, about to take a signal.
#define INJECT(task, call, ...) inject(task, call, (uint64_t[6]){__VA_ARGS__})
long inject(struct task *task, int call, const uint64_t arguments[6]);

// Opens a file of /proc/ID.
int open_file_of(const struct task *task, const char *name, int flags);

#endif
