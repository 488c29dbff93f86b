// SPDX-License-Identifier: MIT
// What the security module is told. It is the kernel's <linux/erim.h>, which
// few machines have.
#ifndef ERIM_POLICY_H
#define ERIM_POLICY_H

#include <stdint.h>

enum { ERIM_FORMS = 16, ERIM_CALLS = 512 };

// The bytes that make a wrpkru safe. An unused form has the size 0.
struct erim_form {
  uint8_t size, wrpkru_at, is_entrance, bytes[29];
};

struct erim_policy {
  uint64_t start, end;
  uint32_t secret_keys, readable_keys;
  struct erim_form forms[ERIM_FORMS];
  uint16_t owners[ERIM_CALLS];
};

// The guarded wrpkru, then the gates of the kernel that has this ERIM_OUTSIDE.
__attribute__((visibility("hidden"))) void
erim_list_forms(uint32_t outside, struct erim_form forms[ERIM_FORMS]);

#endif
