// SPDX-License-Identifier: MIT
// Preloaded into Node.js, whose V8 takes the lowest free key before any add-on
// can. On IskiOS that would be the confinement's.
#define _GNU_SOURCE
#include <erim/layout.h>
#include <sys/mman.h>

static int held = -1;

void release_held_key(void) {
  if (held >= 0)
    pkey_free(held);
  held = -1;
}

__attribute__((constructor)) static void hold_key(void) {
  held = pkey_alloc(0, PKEY_DISABLE_ACCESS);
  if (held != ERIM_CONFINED_KEY)
    release_held_key();
}
