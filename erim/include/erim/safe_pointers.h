// SPDX-License-Identifier: MIT
// The safe region of CPS and, with ERIM_CPI defined, of CPI (Kuznetsov et al.,
// OSDI 2014): a copy of each protected pointer, by its address. The compiler
// pass calls the hooks. Give this file to -include; it includes no header of
// the C library.
#ifndef ERIM_SAFE_POINTERS_H
#define ERIM_SAFE_POINTERS_H

#include "hooks.h"

#define ERIM_POINTER_DOMAIN ERIM_READABLE_1
#define ERIM_REGION (ERIM_BASE(ERIM_POINTER_DOMAIN) + 0x40000000)
#define ERIM_REGION_MASK 0x3ffffff8
// No address is like this one, so that its first use faults.
#define ERIM_REFUSED ((void *)0xdead000000000000)

enum { ERIM_ENTRIES = 1 << 25, ERIM_PAGE_MARKS = 1 << 20, ERIM_SEGMENTS = 256 };

struct erim_region {
  struct erim_entry {
    const void *slot;
    void *value;
  } entries[ERIM_ENTRIES];
  // Not 0 if some slot in such a page has an entry.
  unsigned long pages[ERIM_PAGE_MARKS];
  // The program's code, and a range around that of all libraries.
  struct erim_range {
    unsigned long start, size;
  } program, libraries, segments[ERIM_SEGMENTS];
};

#define ERIM_SAFE ((const struct erim_region *)ERIM_REGION)

// Without the gates, the region is ordinary memory. That is only a baseline.
#ifdef ERIM_POINTERS_UNGUARDED
#define ERIM_GATED(code) code
#else
#define ERIM_GATED(code)                                                       \
  "xor %%ecx, %%ecx; xor %%edx, %%edx\n" ERIM_WRITE_PKRU(                      \
      ERIM_INSIDE(ERIM_POINTER_DOMAIN)) code                                   \
  ERIM_WRITE_PKRU(ERIM_OUTSIDE)
#endif

// Inside the gate, so that no register can lead a write out of the region.
#define ERIM_CONFINE_TO_REGION(operand)                                        \
  "and $" ERIM_TEXT(                                                           \
      ERIM_REGION_MASK) ", " operand "\n"                                      \
                        "movabs $" ERIM_TEXT(                                  \
                            ERIM_REGION) ", %%rax; add %%rax, " operand "\n"

#define ERIM_LIKELY(condition) __builtin_expect(!!(condition), 1)

// The slow paths, which leave the caller's registers alone.
__attribute__((preserve_most, pure)) void *erim_find_kept(const void *slot);
__attribute__((preserve_most)) void erim_keep_anew(const void *slot,
                                                   void *value);
__attribute__((preserve_most, pure)) void *erim_unless_code(void *value);

// Trusts the pointers to code that something else than the program's own code
// has put there, and forgets the others.
void erim_adopt_pointers(const void *start, __SIZE_TYPE__ size);

ERIM_INLINE void erim_write_word(const void *place, unsigned long value) {
  __asm__ volatile(ERIM_GATED(ERIM_CONFINE_TO_REGION("%0") "mov %1, (%0)\n")
                   : "+&r"(place)
                   : "r"(value)
                   : "rax", "rcx", "rdx", "cc", "memory");
}

ERIM_INLINE const struct erim_entry *erim_first_entry(const void *slot) {
  return &ERIM_SAFE->entries[(unsigned long)slot / 8 % ERIM_ENTRIES];
}

ERIM_INLINE int erim_may_be_code(const void *value) {
  unsigned long address = (unsigned long)value;
  return !ERIM_LIKELY(
      address - ERIM_SAFE->program.start >= ERIM_SAFE->program.size &&
      address - ERIM_SAFE->libraries.start >= ERIM_SAFE->libraries.size);
}

ERIM_INLINE void *erim_kept(const void *slot) {
  const struct erim_entry *entry = erim_first_entry(slot);
  return ERIM_LIKELY(entry->slot == slot || !entry->slot)
             ? entry->value
             : erim_find_kept(slot);
}

ERIM_INLINE void erim_keep(const void *slot, void *value) {
  const struct erim_entry *entry = erim_first_entry(slot);
  if (entry->slot == slot) {
    if (entry->value != value)
      erim_write_word(&entry->value, (unsigned long)value);
  } else if (!ERIM_LIKELY(!value && !entry->slot)) {
    erim_keep_anew(slot, value);
  }
}

// No address of code comes out of memory unless the program stored it there.
ERIM_HOOK void *erim_hook_load_code(const void *slot, void *value) {
  return erim_may_be_code(value) && erim_kept(slot) != value
             ? erim_unless_code(value)
             : value;
}

#ifdef ERIM_CPI
// Nor does any other value than the last that it stored, or null.
ERIM_HOOK void *erim_hook_load_data(const void *slot, void *value) {
  void *kept = erim_kept(slot);
  if (ERIM_LIKELY(kept == value || !value))
    return value;
  return kept                      ? ERIM_REFUSED
         : erim_may_be_code(value) ? erim_unless_code(value)
                                   : value;
}

ERIM_HOOK void erim_hook_store(const void *slot, void *value) {
  erim_keep(slot, value);
}

ERIM_HOOK void erim_hook_copy(const void *to, const void *from) {
  erim_keep(to, erim_kept(from));
}
#else
ERIM_HOOK void erim_hook_store(const void *slot, void *value) {
  erim_keep(slot, erim_may_be_code(value) ? value : 0);
}

ERIM_HOOK void erim_hook_copy(const void *to, const void *from) {
  typedef void *__attribute__((may_alias)) word;
  erim_keep(to, erim_may_be_code(*(const word *)from) ? erim_kept(from) : 0);
}
#endif

#endif
