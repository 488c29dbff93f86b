// SPDX-License-Identifier: MIT
// No signal handler runs for a thread that is inside a domain. Its frame would
// show the registers, and returning from it would be a way in.
#ifndef ERIM_SIGNALS_H
#define ERIM_SIGNALS_H

#include "tasks.h"

// The task is about to take the signal. Returns the one to resume it with.
int before_signal(struct task *task, int signal);

// Lets a task that has left its domain have the signals that came meanwhile.
void release_signals(struct task *task);

// Interrupts the tasks that have such signals and make no call.
void poll_for_release(void);

#endif
