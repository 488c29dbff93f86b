// SPDX-License-Identifier: MIT
// Tells a gate, or a guarded instruction, from a sequence that anyone could
// use.
#include "guards.h"
#include "policy.h"

#include <erim.h>

enum { PAGE = 4096, LENGTH = 3 };

// The part of the code that lies in the sequence's own page.
struct window {
  const uint8_t *start, *sequence, *end;
};

static bool holds(struct window code, ptrdiff_t distance,
                  const volatile uint8_t *bytes, ptrdiff_t size) {
  if (distance < code.start - code.sequence ||
      distance + size > code.end - code.sequence)
    return false;
  while (size && code.sequence[distance + size - 1] == bytes[size - 1])
    size--;
  return !size;
}

static enum erim_kind judge_wrpkru(struct window code) {
  static const uint32_t KERNELS[] = {ERIM_OUTSIDE_ON_LINUX,
                                     ERIM_OUTSIDE_ON_ISKIOS};
  struct erim_form forms[ERIM_FORMS];
  for (size_t i = 0; i < sizeof KERNELS / sizeof *KERNELS; i++) {
    erim_list_forms(KERNELS[i], forms);
    for (struct erim_form *each = forms; each->size; each++)
      if (holds(code, -each->wrpkru_at, each->bytes, each->size))
        return each == forms       ? ERIM_GUARDED_WRPKRU
               : each->is_entrance ? ERIM_ENTRANCE
                                   : ERIM_EXIT;
  }
  return ERIM_BARE_WRPKRU;
}

static enum erim_kind judge_xrstor(struct window code) {
  if (code.end - code.sequence <= LENGTH)
    return ERIM_BARE_XRSTOR;
  unsigned mode = code.sequence[2] >> 6, base = code.sequence[2] & 7;
  bool has_sib = base == 4;
  if (has_sib)
    base = code.sequence[3] & 7;
  size_t displacement = mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
  return holds(code, LENGTH + has_sib + displacement, XRSTOR_GUARD,
               sizeof XRSTOR_GUARD)
             ? ERIM_GUARDED_XRSTOR
             : ERIM_BARE_XRSTOR;
}

enum erim_kind erim_judge(const void *start, size_t size, size_t offset,
                          uintptr_t address) {
  const uint8_t *at = (const uint8_t *)start + offset;
  size_t before = (address + offset) % PAGE, after = PAGE - before;
  struct window code = {at - (before < offset ? before : offset), at,
                        at + (after < size - offset ? after : size - offset)};
  return at[1] == 0x01 ? judge_wrpkru(code) : judge_xrstor(code);
}

const char *erim_describe(enum erim_kind kind) {
  static const char *const TEXTS[] = {
      [ERIM_EXIT] = "a gate's exit",
      [ERIM_GUARDED_WRPKRU] = "a guarded wrpkru",
      [ERIM_GUARDED_XRSTOR] = "a guarded xrstor",
      [ERIM_ENTRANCE] = "a gate's entrance",
      [ERIM_BARE_WRPKRU] = "an unsafe wrpkru",
      [ERIM_BARE_XRSTOR] = "an unsafe xrstor",
      [ERIM_CHANGEABLE] = "executable memory that can change",
  };
  return TEXTS[kind];
}
