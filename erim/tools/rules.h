// SPDX-License-Identifier: MIT
// Code that does what one instruction does, without an unsafe sequence. The
// rules have the numbers of the paper's Table 1.
#ifndef ERIM_RULES_H
#define ERIM_RULES_H

#include "emit.h"

// The instruction is copied, and only what lay beside it changes.
enum { COPIED = 1 << 0 };
#define RULE(number) (1u << (number))

// Returns the rules that it used, or 0. A call becomes a jump, for code that is
// itself called in its place.
unsigned emit_equivalent(struct code *code, const struct function *function,
                         const struct instruction *one);

#endif
