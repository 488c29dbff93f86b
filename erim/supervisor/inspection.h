// SPDX-License-Identifier: MIT
// Finds what is unsafe in pages that are, or are to be, a task's code.
#ifndef ERIM_INSPECTION_H
#define ERIM_INSPECTION_H

#include "memory.h"

#include <erim.h>

// The first such sequence at or after `from`, or one with the address 0. Those
// that run on into code beside the span count too. Once the task is locked, so
// does an entrance, which anyone could have made.
struct erim_finding first_unsafe(const struct memory *memory, struct span span,
                                 const uint8_t *bytes, uintptr_t from);

// Says where it is, and returns -EACCES.
int refuse_code(const struct memory *memory, struct erim_finding finding);

#endif
