// SPDX-License-Identifier: MIT
// The slow paths of the safe region's hash table. An entry is never freed.
#include "runtime.h"

#include <err.h>

// Neighbouring slots have neighbouring entries, so the next try lies far away.
enum { TRIES = 64, STRIDE = 0x9e3779 };

// Links the code that makes the region.
__attribute__((used)) static void (*const needed)(void) = erim_list_code;

// The slot's own, or else a free one.
static const struct erim_entry *entry_for(const void *slot) {
  size_t index = erim_first_entry(slot) - ERIM_SAFE->entries;
  for (int try = 0; try < TRIES; try++, index += STRIDE) {
    const struct erim_entry *entry = &ERIM_SAFE->entries[index % ERIM_ENTRIES];
    if (entry->slot == slot || !entry->slot)
      return entry;
  }
  errx(1, "ERIM: the safe region is full");
}

static const unsigned long *mark_of(uintptr_t address) {
  return &ERIM_SAFE->pages[address / PAGE % ERIM_PAGE_MARKS];
}

// Another thread may take it first.
static void try_to_take(const struct erim_entry *entry, const void *slot,
                        void *value) {
  __asm__ volatile(ERIM_GATED(ERIM_CONFINE_TO_REGION(
      "%0") "xor %%eax, %%eax; lock cmpxchg %1, (%0); jne 1f\n"
            "mov %2, 8(%0); 1:\n")
                   : "+&r"(entry)
                   : "r"(slot), "r"(value)
                   : "rax", "rcx", "rdx", "cc", "memory");
}

void *erim_find_kept(const void *slot) {
  const struct erim_entry *entry = entry_for(slot);
  return entry->slot == slot ? entry->value : NULL;
}

void erim_keep_anew(const void *slot, void *value) {
  const struct erim_entry *entry;
  while ((entry = entry_for(slot))->slot != slot) {
    if (!value)
      return;
    if (!*mark_of((uintptr_t)slot))
      erim_write_word(mark_of((uintptr_t)slot), true);
    try_to_take(entry, slot, value);
  }
  if (entry->value != value)
    erim_write_word(&entry->value, (uintptr_t)value);
}

bool erim_has_entries(const void *start, size_t size) {
  for (uintptr_t at = (uintptr_t)start & -PAGE; at < (uintptr_t)start + size;
       at += PAGE)
    if (*mark_of(at))
      return true;
  return false;
}

void erim_copy_pointers(void *to, const void *from, size_t size) {
  size_t first = -(uintptr_t)from % WORD;
  if (size < first + WORD ||
      !(erim_has_entries(from, size) || erim_has_entries(to, size)))
    return;
  size_t words = (size - first) / WORD, half = first + words / 2 * WORD;
  // Most of a large block lies in pages without any.
  if (size > PAGE / 4) {
    if (to < from)
      erim_copy_pointers(to, from, half);
    erim_copy_pointers((char *)to + half, (const char *)from + half,
                       size - half);
    if (to >= from)
      erim_copy_pointers(to, from, half);
    return;
  }
  for (size_t i = 0; i < words; i++) {
    size_t at = first + WORD * (to < from ? i : words - 1 - i);
    erim_keep((char *)to + at, erim_kept((const char *)from + at));
  }
}
