// SPDX-License-Identifier: MIT
// The inspection that all code of a locked process has passed. Functions that
// return an int return 0 or -errno.
#ifndef ERIM_CODE_H
#define ERIM_CODE_H

#include "memory.h"

// Makes pages executable if they are safe, or can be rewritten so. It says why
// not.
int admit(struct task *task, struct span span, int rights);

// Inspects all that the task has mapped, and makes it and the domains final.
int lock(struct task *task);

// Makes pages final. Returns 0 or -errno.
int seal(struct task *task, struct span span);

#endif
