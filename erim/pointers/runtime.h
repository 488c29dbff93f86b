// SPDX-License-Identifier: MIT
#ifndef ERIM_POINTERS_RUNTIME
#define ERIM_POINTERS_RUNTIME

#include <erim.h>
#include <erim/safe_pointers.h>

enum { PAGE = 4096, WORD = 8 };

#define AT_START(function)                                                     \
  __attribute__((                                                              \
      used,                                                                    \
      section(                                                                 \
          ".preinit_array"))) static void (*const function##_at_start)(void) = \
      function

// Whether any slot among these bytes may have an entry.
bool erim_has_entries(const void *start, size_t size);
// The entries follow the bytes, as for memmove. The pass calls it too.
void erim_copy_pointers(void *to, const void *from, size_t size);
// Trusts what this thread's own variables start with.
void erim_adopt_thread_variables(void);
// Learns where code lies.
void erim_list_code(void);

#endif
