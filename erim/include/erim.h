// SPDX-License-Identifier: MIT
// Isolation inside a process with protection keys, after Vahldiek-Oberwagner et
// al., "ERIM: Secure, Efficient In-process Isolation with Protection Keys"
// (USENIX Security 2019).
#ifndef ERIM_H
#define ERIM_H

#include "erim/gates.h"
#include "erim/scan.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Gates for the other kernel would close the program's own memory, so the
// library of the wrong one does not link.
#ifdef ERIM_ISKIOS
#define erim_create erim_create_on_iskios
#endif

// Call it once for each domain, before its gates and before starting threads.
// Returns 0, or -1 with a reason in erim_error().
int erim_create(int domain);
const char *erim_error(void);

// From here on, the domains hold against code that an attacker controls. It
// needs erim-run or the security module. Call it once all domains exist and all
// code with a gate's entrance is loaded, and before starting threads. Returns
// as erim_create() does.
int erim_lock(void);

// After erim_lock(), only the domains that have reserved a system call can make
// it. This needs the security module; erim-run has an option instead.
int erim_reserve(int domain, int call);

// The domain that this thread has entered, or -1.
int erim_current(void);

// A page of zeros at a fixed address, for what trusted code has to find again.
// Anyone could change a global variable.
static inline void *erim_root(int domain) {
  return (void *)(uintptr_t)ERIM_BASE(domain);
}

// Whether no part of a buffer lies in any domain. Ask before using a pointer
// that came through a gate.
static inline bool erim_is_outside(const void *start, size_t size) {
  uintptr_t first = (uintptr_t)start;
  return first + size >= first &&
         (first + size <= ERIM_BASE(0) || first >= ERIM_BASE(ERIM_DOMAINS));
}

// The heap of the current domain. Its blocks are zeroed. Outside any domain, or
// when the heap is full, the result is NULL. A block and its 16-byte header
// take a power of two, up to 1 GiB. A freed one serves only its own size.
void *erim_malloc(size_t size);
// It traps unless the block is NULL or one of the current domain's.
void erim_free(void *block);
// As realloc, with the same trap.
void *erim_realloc(void *block, size_t size);

#ifdef __cplusplus
}
#endif
#endif
