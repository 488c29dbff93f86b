// SPDX-License-Identifier: MIT
// What can be done with a call that a task is about to make.
#ifndef ERIM_STEERING_H
#define ERIM_STEERING_H

#include "tracee.h"

typedef struct user_regs_struct registers;
typedef void sequel(struct task *task, const registers *call);

void skip(struct task *task, long result);
// No other thread can use what the call does before the sequel has seen it.
void run_alone(struct task *task, sequel *after);
void run_instead(struct task *task, sequel *after);

#endif
