// SPDX-License-Identifier: MIT
// Follows a process, and all that it starts, from stop to stop.
#ifndef ERIM_TRACER_H
#define ERIM_TRACER_H

#include <sys/types.h>

// Returns 0 or an errno. If this process ends, all that it traces are killed.
int attach(pid_t process);

// Exits when the last of them has ended.
_Noreturn void trace(void);

#endif
