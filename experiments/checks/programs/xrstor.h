// SPDX-License-Identifier: MIT
// Code that loads %eax into PKRU with an xrstor, as a wrpkru would.
#ifndef ISKIOS_XRSTOR_H
#define ISKIOS_XRSTOR_H

#include "code.h"

#include <cpuid.h>

// Fixed and low, so that every kind of operand can name it.
#define SAVE_AREA 0x10000000
#define TEXT_OF(macro) QUOTED(macro)
#define QUOTED(text) #text
#define AREA TEXT_OF(SAVE_AREA)

// The area's first word, unused by these xrstors, holds PKRU's offset in it.
SNIPPET(before_xrstor, "mov $" AREA ", %esi; mov (%rsi), %r8d;"
                       "mov %eax, (%rsi, %r8); mov $1 << 9, %eax");

// %rdx is zero.
SNIPPET(xrstor_base, "xrstor (%rsi)");
SNIPPET(xrstor_indexed, "xrstor (%rsi, %rdx)");
SNIPPET(xrstor_absolute, "xrstor " AREA);

static inline void map_save_area(void) {
  enum { LEAF = 0xd, PKRU_BIT = 9, HEADER = 512 };
  unsigned offset, unused;
  __cpuid_count(LEAF, PKRU_BIT, unused, offset, unused, unused);
  char *area = map_page((void *)SAVE_AREA, RW, MAP_PRIVATE, -1);
  *(uint32_t *)area = offset;
  *(uint64_t *)(area + HEADER) = 1 << PKRU_BIT;
}

// Lays code out around `sequence`, which goes to `at`. Returns its entry.
static inline char *put_around(char *at, const struct snippet *before,
                               const struct snippet *sequence) {
  char *entry = at - before->size;
  put(put(put(entry, before), sequence), &pkru_report);
  return entry;
}

#endif
