// SPDX-License-Identifier: MIT
// The named values through which OpenSSL reads and sets a cipher's state.
#include "gcm.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/params.h>
#include <openssl/rand.h>
#include <string.h>

#define IS(parameter, name) !strcmp((parameter)->key, OSSL_CIPHER_PARAM_##name)

int describe_cipher(OSSL_PARAM parameters[], size_t key_size) {
  bool is_done = true;
  for (OSSL_PARAM *each = parameters; each && each->key; each++)
    if (IS(each, MODE))
      is_done &= OSSL_PARAM_set_uint(each, EVP_CIPH_GCM_MODE);
    else if (IS(each, KEYLEN))
      is_done &= OSSL_PARAM_set_size_t(each, key_size);
    else if (IS(each, IVLEN))
      is_done &= OSSL_PARAM_set_size_t(each, USUAL_IV_SIZE);
    else if (IS(each, BLOCK_SIZE) || IS(each, AEAD) || IS(each, CUSTOM_IV))
      is_done &= OSSL_PARAM_set_int(each, 1);
  return is_done;
}

static bool get(const struct gcm *gcm, OSSL_PARAM *one) {
  if (IS(one, AEAD_TLS1_AAD_PAD))
    return OSSL_PARAM_set_size_t(one, TAG_SIZE);
  if (IS(one, IVLEN))
    return OSSL_PARAM_set_size_t(one, gcm->iv_size);
  if (IS(one, KEYLEN))
    return OSSL_PARAM_set_size_t(one, gcm->key_size);
  if (IS(one, AEAD_TAGLEN))
    return OSSL_PARAM_set_size_t(one, gcm->tag_size ?: TAG_SIZE);
  if (IS(one, AEAD_TAG))
    return gcm->encrypts && one->data_size - 1 < gcm->tag_size &&
           OSSL_PARAM_set_octet_string(one, gcm->tag, one->data_size);
  if (IS(one, IV) || IS(one, UPDATED_IV))
    return OSSL_PARAM_set_octet_string(one, gcm->iv, gcm->iv_size) ||
           OSSL_PARAM_set_octet_ptr(one, gcm->iv, gcm->iv_size);
  return true;
}

int get_parameters(void *gcm, OSSL_PARAM parameters[]) {
  for (OSSL_PARAM *each = parameters; each && each->key; each++)
    if (!get(gcm, each))
      return false;
  return true;
}

// The length in it counts what the record adds to its data, but the length that
// is authenticated does not.
static bool set_record_header(struct gcm *gcm, const uint8_t *header,
                              size_t size) {
  if (size != RECORD_HEADER_SIZE)
    return false;
  int length = (header[size - 2] << 8 | header[size - 1]) - EXPLICIT_IV_SIZE -
               (gcm->encrypts ? 0 : TAG_SIZE);
  memcpy(gcm->record_header, header, size);
  gcm->record_header[size - 2] = length >> 8;
  gcm->record_header[size - 1] = length;
  return gcm->is_record = length >= 0;
}

static bool set_record_iv(struct gcm *gcm, const uint8_t *fixed, size_t size) {
  if (size + EXPLICIT_IV_SIZE != gcm->iv_size)
    return false;
  memcpy(gcm->iv, fixed, size);
  return gcm->has_record_iv =
             !gcm->encrypts || RAND_bytes(gcm->iv + size, EXPLICIT_IV_SIZE) > 0;
}

static bool set_tag(struct gcm *gcm, const uint8_t *tag, size_t size) {
  if (gcm->encrypts || size - 1 >= TAG_SIZE)
    return false;
  memcpy(gcm->tag, tag, gcm->tag_size = size);
  return true;
}

static bool set_iv_size(struct gcm *gcm, const OSSL_PARAM *one) {
  size_t size;
  if (!OSSL_PARAM_get_size_t(one, &size) || size - 1 >= LONGEST_IV)
    return false;
  if (size != gcm->iv_size) {
    gcm->iv_size = size;
    gcm->phase = NO_IV;
    gcm->has_record_iv = false;
  }
  return true;
}

static bool set(struct gcm *gcm, const OSSL_PARAM *one) {
  bool has_bytes = one->data_type == OSSL_PARAM_OCTET_STRING && one->data;
  if (IS(one, AEAD_TLS1_AAD))
    return has_bytes && set_record_header(gcm, one->data, one->data_size);
  if (IS(one, AEAD_TAG))
    return has_bytes && set_tag(gcm, one->data, one->data_size);
  if (IS(one, AEAD_TLS1_IV_FIXED))
    return has_bytes && set_record_iv(gcm, one->data, one->data_size);
  return !IS(one, AEAD_IVLEN) || set_iv_size(gcm, one);
}

int set_parameters(void *gcm, const OSSL_PARAM parameters[]) {
  for (const OSSL_PARAM *each = parameters; each && each->key; each++)
    if (!set(gcm, each))
      return false;
  return true;
}

#define SIZE(name) OSSL_PARAM_size_t(OSSL_CIPHER_PARAM_##name, NULL)
#define BYTES(name) OSSL_PARAM_octet_string(OSSL_CIPHER_PARAM_##name, NULL, 0)

const OSSL_PARAM *gettable_parameters(void *context, void *provider) {
  (void)context, (void)provider;
  static const OSSL_PARAM ALL[] = {
      SIZE(AEAD_TLS1_AAD_PAD), SIZE(IVLEN),     SIZE(KEYLEN),
      SIZE(AEAD_TAGLEN),       BYTES(AEAD_TAG), BYTES(IV),
      BYTES(UPDATED_IV),       OSSL_PARAM_END};
  return ALL;
}

const OSSL_PARAM *settable_parameters(void *context, void *provider) {
  (void)context, (void)provider;
  static const OSSL_PARAM ALL[] = {BYTES(AEAD_TLS1_AAD), BYTES(AEAD_TAG),
                                   BYTES(AEAD_TLS1_IV_FIXED), SIZE(AEAD_IVLEN),
                                   OSSL_PARAM_END};
  return ALL;
}
