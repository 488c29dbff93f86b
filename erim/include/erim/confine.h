// SPDX-License-Identifier: MIT
// The integrity-only mode turned round: a library that can read the rest of the
// process, but write only its own memory. That stops its stray writes, not code
// that an attacker controls. It serves one thread, which must use no domain.
#ifndef ERIM_CONFINE_H
#define ERIM_CONFINE_H

#include <erim.h>

#ifdef __cplusplus
extern "C" {
#endif

// These three return as erim_create() does. The first makes the library's
// stack, and lets the calling thread use the library's memory.
int erim_create_confinement(void);
// Gives the library some whole pages, such as those of its heap.
int erim_confine_pages(void *start, size_t size);
// Gives it the variables of the shared object that holds this address.
int erim_confine_library(const void *address);

typedef long erim_function(long, long, long, long, long);

// The function's stack and callee-saved registers are not trusted afterwards.
long erim_call_confined(long, long, long, long, long, erim_function *function);

#ifdef __cplusplus
}
#endif
#endif
