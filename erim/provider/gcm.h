// SPDX-License-Identifier: MIT
// OpenSSL's interface to a cipher (provider-cipher(7)), on top of the vault.
#ifndef ERIM_GCM_H
#define ERIM_GCM_H

#include "vault.h"

#include <openssl/core.h>

enum { USUAL_IV_SIZE = 12, LONGEST_IV = 128 };
// A record of TLS 1.2 carries the end of its IV, which counts up.
enum { RECORD_HEADER_SIZE = 13, EXPLICIT_IV_SIZE = 8 };

struct gcm {
  unsigned slot;
  size_t key_size;
  bool encrypts;
  // An IV is used once. Its message starts with the first data, when the
  // header is complete.
  enum { NO_IV, AWAITS_DATA, HAS_STARTED } phase;
  uint8_t iv[LONGEST_IV], tag[TAG_SIZE];
  size_t iv_size, tag_size;
  uint8_t *header;
  size_t header_size, header_room;
  bool has_record_iv, is_record;
  uint8_t record_header[RECORD_HEADER_SIZE];
};

extern const OSSL_DISPATCH AES_128_GCM[], AES_256_GCM[];

int describe_cipher(OSSL_PARAM parameters[], size_t key_size);
int get_parameters(void *context, OSSL_PARAM parameters[]);
int set_parameters(void *context, const OSSL_PARAM parameters[]);
const OSSL_PARAM *gettable_parameters(void *context, void *provider);
const OSSL_PARAM *settable_parameters(void *context, void *provider);

#endif
