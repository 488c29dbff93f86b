// SPDX-License-Identifier: MIT
// Has the compiler pass put an inlined gate around a function:
//
//   ERIM_TRUSTED(ERIM_SECRET_0) int add(int a, int b) { return a + b; }
//
// Unlike with ERIM_ENTRY, any arguments will do, and it may call others of its
// domain and its file. But it runs on the caller's stack.
#ifndef ERIM_TRUSTED_H
#define ERIM_TRUSTED_H

#include "hooks.h"

#define ERIM_TRUSTED(domain)                                                   \
  __attribute__((annotate("erim_hook_enter_" ERIM_TEXT(domain))))

#define ERIM_ENTRANCE_OF(domain)                                               \
  ERIM_HOOK void erim_hook_enter_##domain(void) { ERIM_ENTER(domain); }
ERIM_ENTRANCE_OF(0)
ERIM_ENTRANCE_OF(1)
ERIM_ENTRANCE_OF(2)
ERIM_ENTRANCE_OF(3)
ERIM_ENTRANCE_OF(4)
ERIM_ENTRANCE_OF(5)
ERIM_HOOK void erim_hook_leave(void) { ERIM_LEAVE(); }

#endif
