// SPDX-License-Identifier: MIT
// Tells a gate, or a guarded instruction, from a sequence that anyone could
// use.
#include "guards.h"

#include <erim.h>
#include <string.h>

enum { PAGE = 4096, LENGTH = 3 };

// The part of the code that lies in the sequence's own page.
struct window {
  const uint8_t *start, *sequence, *end;
};

// That of erim/gates.h, less the wrpkru. Each value's place holds zeros.
struct form {
  uint32_t outside;
  size_t before_size, after_size;
  uint8_t before[10], after[13];
};

static const struct form FORMS[] = {
    {ERIM_OUTSIDE_ON_LINUX, 5, 7, {0xb8}, {0x3d, 0, 0, 0, 0, 0x75, 0xf1}},
    {ERIM_OUTSIDE_ON_ISKIOS,
     10,
     13,
     {0xb8, 0, 0, 0, 0, 0x0d, 0xff, 0xff},
     {0x66, 0x83, 0xf8, 0xff, 0x75, 0xf2, 0x3d, 0, 0, 0, 0, 0x75, 0xe6}},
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

static bool is_gate(struct window code, struct form form, uint32_t value) {
  memcpy(form.before + 1, &value, sizeof value);
  memcpy(form.after + form.after_size - 6, &value, sizeof value);
  return holds(code, -form.before_size, form.before, form.before_size) &&
         holds(code, LENGTH, form.after, form.after_size);
}

static enum erim_kind judge_wrpkru(struct window code) {
  if (holds(code, -WRPKRU_IN_GUARD, GUARDED_WRPKRU, sizeof GUARDED_WRPKRU))
    return ERIM_GUARDED_WRPKRU;
  for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++) {
    if (is_gate(code, FORMS[i], FORMS[i].outside))
      return ERIM_EXIT;
    for (int domain = 0; domain < ERIM_DOMAINS; domain++)
      if (is_gate(code, FORMS[i], ERIM_OPENED(FORMS[i].outside, domain)))
        return ERIM_ENTRANCE;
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
