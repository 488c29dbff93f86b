// SPDX-License-Identifier: MIT
// Rewrites a program's or a library's code as it is loaded.
#ifndef ERIM_MEND_H
#define ERIM_MEND_H

#include "memory.h"

// Takes what sequences it can out of `bytes`, a copy of the whole mapping. The
// code that stands in for them gets pages of its own, which it returns.
struct span mend(const struct memory *memory, const struct mapping *mapping,
                 uint8_t *bytes);

#endif
