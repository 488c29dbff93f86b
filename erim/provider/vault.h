// SPDX-License-Identifier: MIT
// AES-GCM on keys that stay inside a domain.
#ifndef ERIM_VAULT_H
#define ERIM_VAULT_H

#include <erim.h>

#define VAULT ERIM_SECRET_0

// The caller chooses a slot for each key.
enum { SLOTS = 1 << 18, TAG_SIZE = 16 };

// Any part of a message, or all of it.
struct request {
  uint8_t encrypts;
  // Unless this is NULL, a message starts.
  const uint8_t *iv;
  size_t iv_size;
  const uint8_t *header;
  size_t header_size;
  const uint8_t *in;
  uint8_t *out;
  size_t size;
  // Unless this is NULL, the message ends. A tag is written if it encrypts, and
  // otherwise compared.
  uint8_t *tag;
  size_t tag_size;
};

// Each is a gate, and returns whether it succeeded.
#pragma GCC visibility push(hidden)
bool vault_open(void);
bool vault_set_key(unsigned slot, const uint8_t *key, size_t size);
bool vault_copy(unsigned to, unsigned from);
bool vault_erase(unsigned slot);
bool vault_run(unsigned slot, const struct request *request);
#pragma GCC visibility pop

#endif
