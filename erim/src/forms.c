// SPDX-License-Identifier: MIT
// The bytes of erim/gates.h, for whatever has to recognise them.
#include "guards.h"
#include "policy.h"

#include <erim.h>
#include <string.h>

static void append(struct erim_form *form, const volatile void *bytes,
                   size_t size) {
  for (const volatile uint8_t *each = bytes; size--; each++)
    form->bytes[form->size++] = *each;
}

#define APPEND(form, ...)                                                      \
  append(form, (uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[]){__VA_ARGS__})

static struct erim_form gate(uint32_t outside, uint32_t value) {
  bool is_iskios = outside == ERIM_OUTSIDE_ON_ISKIOS;
  struct erim_form form = {0};
  APPEND(&form, 0xb8);
  append(&form, &value, sizeof value);
  if (is_iskios)
    APPEND(&form, 0x0d, 0xff, 0xff, 0, 0);
  form.wrpkru_at = form.size;
  append(&form, GUARDED_WRPKRU + WRPKRU_IN_GUARD, 3);
  if (is_iskios)
    APPEND(&form, 0x66, 0x83, 0xf8, 0xff, 0x75, 0xf2);
  APPEND(&form, 0x3d);
  append(&form, &value, sizeof value);
  APPEND(&form, 0x75, -(form.size + 2));
  return form;
}

void erim_list_forms(uint32_t outside, struct erim_form forms[ERIM_FORMS]) {
  memset(forms, 0, ERIM_FORMS * sizeof *forms);
  forms->wrpkru_at = WRPKRU_IN_GUARD;
  append(forms++, GUARDED_WRPKRU, sizeof GUARDED_WRPKRU);
  *forms++ = gate(outside, outside);
  *forms++ = gate(outside, ERIM_HOSTING(outside));
  *forms++ = gate(outside, ERIM_CONFINED(outside));
  for (int domain = 0; domain < ERIM_DOMAINS; domain++) {
    forms[domain] = gate(outside, ERIM_OPENED(outside, domain));
    forms[domain].is_entrance = true;
  }
}
