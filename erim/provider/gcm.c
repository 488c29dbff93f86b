// SPDX-License-Identifier: MIT
#include "gcm.h"

#include "slots.h"

#include <openssl/core_dispatch.h>
#include <openssl/crypto.h>
#include <string.h>

static struct gcm *create(size_t key_size) {
  struct gcm *gcm = OPENSSL_malloc(sizeof *gcm);
  unsigned slot;
  if (!gcm || !reserve_slot(&slot)) {
    OPENSSL_free(gcm);
    return NULL;
  }
  *gcm = (struct gcm){
      .slot = slot, .key_size = key_size, .iv_size = USUAL_IV_SIZE};
  return gcm;
}

static void destroy(void *context) {
  struct gcm *gcm = context;
  if (!gcm)
    return;
  return_slot(gcm->slot);
  OPENSSL_free(gcm->header);
  OPENSSL_clear_free(gcm, sizeof *gcm);
}

static bool extend_header(struct gcm *gcm, const uint8_t *more, size_t size) {
  if (size > gcm->header_room - gcm->header_size) {
    uint8_t *larger = OPENSSL_realloc(gcm->header, gcm->header_size + size);
    if (!larger)
      return false;
    gcm->header = larger;
    gcm->header_room = gcm->header_size + size;
  }
  if (size)
    memcpy(gcm->header + gcm->header_size, more, size);
  gcm->header_size += size;
  return true;
}

static void *duplicate(void *context) {
  const struct gcm *old = context;
  struct gcm *new = create(old->key_size);
  if (!new)
    return NULL;
  unsigned slot = new->slot;
  *new = *old;
  new->slot = slot;
  new->header = NULL;
  new->header_size = new->header_room = 0;
  if (extend_header(new, old->header, old->header_size) &&
      vault_copy(slot, old->slot))
    return new;
  destroy(new);
  return NULL;
}

static int begin(struct gcm *gcm, bool encrypts, const uint8_t *key,
                 size_t key_size, const uint8_t *iv, size_t iv_size,
                 const OSSL_PARAM parameters[]) {
  gcm->encrypts = encrypts;
  if (key &&
      (key_size != gcm->key_size || !vault_set_key(gcm->slot, key, key_size)))
    return false;
  if (iv) {
    if (!iv_size || iv_size > LONGEST_IV)
      return false;
    memcpy(gcm->iv, iv, gcm->iv_size = iv_size);
    gcm->phase = AWAITS_DATA;
    gcm->header_size = 0;
    // A tag to compare may come before the IV.
    if (encrypts)
      gcm->tag_size = 0;
  }
  return set_parameters(gcm, parameters);
}

static int begin_encrypting(void *gcm, const uint8_t *key, size_t key_size,
                            const uint8_t *iv, size_t iv_size,
                            const OSSL_PARAM parameters[]) {
  return begin(gcm, true, key, key_size, iv, iv_size, parameters);
}

static int begin_decrypting(void *gcm, const uint8_t *key, size_t key_size,
                            const uint8_t *iv, size_t iv_size,
                            const OSSL_PARAM parameters[]) {
  return begin(gcm, false, key, key_size, iv, iv_size, parameters);
}

static void count_up(uint8_t *explicit_iv) {
  for (int i = EXPLICIT_IV_SIZE; i-- && !++explicit_iv[i];)
    ;
}

// A whole record, in place and through one gate: explicit IV, data, tag.
static bool run_record(struct gcm *gcm, uint8_t *record, size_t size,
                       size_t *written) {
  gcm->is_record = false;
  if (!gcm->has_record_iv || size < EXPLICIT_IV_SIZE + TAG_SIZE)
    return false;
  uint8_t *explicit_iv = gcm->iv + gcm->iv_size - EXPLICIT_IV_SIZE;
  uint8_t *data = record + EXPLICIT_IV_SIZE;
  size_t data_size = size - EXPLICIT_IV_SIZE - TAG_SIZE;
  if (gcm->encrypts)
    memcpy(record, explicit_iv, EXPLICIT_IV_SIZE);
  else
    memcpy(explicit_iv, record, EXPLICIT_IV_SIZE);
  bool is_done =
      vault_run(gcm->slot,
                &(struct request){gcm->encrypts, gcm->iv, gcm->iv_size,
                                  gcm->record_header, RECORD_HEADER_SIZE, data,
                                  data, data_size, data + data_size, TAG_SIZE});
  count_up(explicit_iv);
  gcm->phase = NO_IV;
  if (!is_done)
    OPENSSL_cleanse(data, data_size);
  *written = gcm->encrypts ? size : data_size;
  return is_done;
}

static bool run_part(struct gcm *gcm, struct request request) {
  if (gcm->phase == NO_IV)
    return false;
  if (gcm->phase == AWAITS_DATA) {
    request.iv = gcm->iv;
    request.iv_size = gcm->iv_size;
    request.header = gcm->header;
    request.header_size = gcm->header_size;
  }
  request.encrypts = gcm->encrypts;
  gcm->phase = request.tag ? NO_IV : HAS_STARTED;
  return vault_run(gcm->slot, &request);
}

static int finish(void *context, uint8_t *out, size_t *written, size_t room) {
  (void)out, (void)room;
  struct gcm *gcm = context;
  size_t size = gcm->encrypts ? TAG_SIZE : gcm->tag_size;
  *written = 0;
  bool is_done =
      run_part(gcm, (struct request){.tag = gcm->tag, .tag_size = size});
  gcm->tag_size = is_done && gcm->encrypts ? TAG_SIZE : 0;
  return is_done;
}

static int update(void *context, uint8_t *out, size_t *written, size_t room,
                  const uint8_t *in, size_t size) {
  struct gcm *gcm = context;
  *written = size;
  if (room < size)
    return false;
  if (gcm->is_record)
    return out == in && run_record(gcm, out, size, written);
  if (!out)
    return gcm->phase == AWAITS_DATA && extend_header(gcm, in, size);
  return !size ||
         run_part(gcm, (struct request){.in = in, .out = out, .size = size});
}

static int update_or_finish(void *gcm, uint8_t *out, size_t *written,
                            size_t room, const uint8_t *in, size_t size) {
  return in ? update(gcm, out, written, room, in, size)
            : finish(gcm, out, written, room);
}

#define FUNCTION(name, function)                                               \
  {OSSL_FUNC_CIPHER_##name, (void (*)(void))function}

#define CIPHER(bits)                                                           \
  static void *create_##bits(void *provider) {                                 \
    (void)provider;                                                            \
    return create(bits / 8);                                                   \
  }                                                                            \
  static int describe_##bits(OSSL_PARAM parameters[]) {                        \
    return describe_cipher(parameters, bits / 8);                              \
  }                                                                            \
  const OSSL_DISPATCH AES_##bits##_GCM[] = {                                   \
      FUNCTION(NEWCTX, create_##bits),                                         \
      FUNCTION(FREECTX, destroy),                                              \
      FUNCTION(DUPCTX, duplicate),                                             \
      FUNCTION(ENCRYPT_INIT, begin_encrypting),                                \
      FUNCTION(DECRYPT_INIT, begin_decrypting),                                \
      FUNCTION(UPDATE, update),                                                \
      FUNCTION(FINAL, finish),                                                 \
      FUNCTION(CIPHER, update_or_finish),                                      \
      FUNCTION(GET_PARAMS, describe_##bits),                                   \
      FUNCTION(GET_CTX_PARAMS, get_parameters),                                \
      FUNCTION(SET_CTX_PARAMS, set_parameters),                                \
      FUNCTION(GETTABLE_CTX_PARAMS, gettable_parameters),                      \
      FUNCTION(SETTABLE_CTX_PARAMS, settable_parameters),                      \
      {0, NULL}}

CIPHER(128);
CIPHER(256);
