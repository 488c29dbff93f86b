// SPDX-License-Identifier: MIT
// Functions that the compiler passes call. They are written in C, so that they
// get the gates of the right kernel.
#ifndef ERIM_HOOKS_H
#define ERIM_HOOKS_H

#include "gates.h"

#define ERIM_INLINE static __inline__ __attribute__((always_inline, unused))

#ifdef ERIM_POINTERS_RUNTIME
#define ERIM_HOOK ERIM_INLINE
#else
#define ERIM_HOOK ERIM_INLINE __attribute__((used))

// The passes drop this, so that a program cannot go without them unnoticed.
void erim_needs_fpass_plugin(void);
ERIM_HOOK __attribute__((retain)) void erim_hook_missed(void) {
  erim_needs_fpass_plugin();
}
#endif

#endif
