// SPDX-License-Identifier: MIT
// Puts functions of a finished shared library into a domain, with their stack
// and their heap. Include it in one file, and preload what that becomes:
//
//   #define ERIM_PRELOAD_DOMAIN ERIM_SECRET_0
//   #include <erim/preload.h>
//   ERIM_WRAP(int, add, (int a, int b), (a, b))
//
// It locks the process, unless ERIM_PRELOAD_UNLOCKED is defined too.
#ifndef ERIM_PRELOAD_H
#define ERIM_PRELOAD_H

#include <dlfcn.h>
#include <erim.h>
#include <err.h>
#include <stdlib.h>

enum { ERIM_WRAPPABLE = 512 };

// The root page holds the library's own functions.
static inline void **erim_originals(void) {
  return erim_root(ERIM_PRELOAD_DOMAIN);
}

// Unlike rdpkru, this works before the CPU is known to have keys.
static inline bool erim_is_on_trusted_stack(void) {
  return !erim_is_outside(__builtin_frame_address(0), 1);
}

ERIM_ENTRY(ERIM_PRELOAD_DOMAIN, bool, erim_keep_original,
           (unsigned place, void *function)) {
  return place < ERIM_WRAPPABLE && !erim_originals()[place] &&
         (erim_originals()[place] = function);
}

__attribute__((constructor(101))) static void erim_start(void) {
  if (erim_create(ERIM_PRELOAD_DOMAIN))
    errx(1, "ERIM: %s", erim_error());
}

// The library may call its own functions, and gates do not nest.
#define ERIM_WRAP_AT(place, type, name, parameters, arguments)                 \
  _Static_assert(place < ERIM_WRAPPABLE, "too many wrapped functions");        \
  __attribute__((constructor(102))) static void erim_find_##name(void) {       \
    if (!erim_keep_original(place, dlsym(RTLD_NEXT, #name)))                   \
      errx(1, "ERIM: no library of this program has " #name);                  \
  }                                                                            \
  ERIM_ENTRY(ERIM_PRELOAD_DOMAIN, type, erim_gate_##name, parameters) {        \
    return ((type(*) parameters)erim_originals()[place])arguments;             \
  }                                                                            \
  type name parameters {                                                       \
    if (erim_is_on_trusted_stack())                                            \
      return ((type(*) parameters)erim_originals()[place])arguments;           \
    return erim_gate_##name arguments;                                         \
  }
#define ERIM_WRAP(...) ERIM_WRAP_AT_NEXT(__COUNTER__, __VA_ARGS__)
#define ERIM_WRAP_AT_NEXT(...) ERIM_WRAP_AT(__VA_ARGS__)

#ifndef ERIM_PRELOAD_UNLOCKED
__attribute__((constructor(103))) static void erim_finish(void) {
  if (erim_lock())
    errx(1, "ERIM: %s", erim_error());
}
#endif

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

void *malloc(size_t size) {
  return erim_is_on_trusted_stack() ? erim_malloc(size) : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
  if (!erim_is_on_trusted_stack())
    return __libc_calloc(count, size);
  return __builtin_mul_overflow(count, size, &size) ? NULL : erim_malloc(size);
}

// A block stays on the side where it began.
void *realloc(void *block, size_t size) {
  bool is_trusted =
      block ? !erim_is_outside(block, 1) : erim_is_on_trusted_stack();
  return is_trusted ? erim_realloc(block, size) : __libc_realloc(block, size);
}

void free(void *block) {
  if (erim_is_outside(block, 1))
    __libc_free(block);
  else
    erim_free(block);
}

#endif
