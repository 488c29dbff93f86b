// SPDX-License-Identifier: MIT
// Decides on the system calls that the filters pass to the tracer.
#ifndef ERIM_CALLS_H
#define ERIM_CALLS_H

#include "tasks.h"

// The task is about to make one. It may be changed, or skipped.
void before_call(struct task *task);

#endif
