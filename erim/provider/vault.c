// SPDX-License-Identifier: MIT
// The provider's trusted code. The cipher is Intel's IPsec library, which needs
// no heap and calls through no pointer that others could write.
#include "vault.h"

#include <immintrin.h>
#include <intel-ipsec-mb.h>
#include <stdatomic.h>

struct cipher {
  aes_gcm_pre_t expand_key;
  aes_gcm_init_var_iv_t start;
  // Decrypting, then encrypting.
  aes_gcm_enc_dec_update_t update[2];
  aes_gcm_enc_dec_finalize_t finish[2];
};

#define CIPHER(bits, isa)                                                      \
  {                                                                            \
    aes_gcm_pre_##bits##_##isa, aes_gcm_init_var_iv_##bits##_##isa,            \
        {aes_gcm_dec_##bits##_update_##isa,                                    \
         aes_gcm_enc_##bits##_update_##isa},                                   \
    {                                                                          \
      aes_gcm_dec_##bits##_finalize_##isa, aes_gcm_enc_##bits##_finalize_##isa \
    }                                                                          \
  }

// The library exports these, but its header leaves them out.
typeof(*(aes_gcm_init_var_iv_t)0) aes_gcm_init_var_iv_128_avx_gen4,
    aes_gcm_init_var_iv_256_avx_gen4;

// Every CPU with protection keys has AVX2.
static const struct cipher AES_128 = CIPHER(128, avx_gen4),
                           AES_256 = CIPHER(256, avx_gen4);

struct slot {
  _Alignas(64) struct gcm_key_data key;
  struct gcm_context_data message;
  const struct cipher *cipher;
  bool has_message;
  atomic_flag is_taken;
};

static struct slot *_Atomic *root(void) { return erim_root(VAULT); }

// Two threads in one slot could take the cipher out of its bounds.
static struct slot *take(unsigned number) {
  struct slot *slots = *root();
  return slots && number < SLOTS &&
                 !atomic_flag_test_and_set(&slots[number].is_taken)
             ? &slots[number]
             : NULL;
}

__attribute__((target("avx"))) static bool release(struct slot *slot,
                                                   bool result) {
  // Round keys are still in them.
  _mm256_zeroall();
  if (slot)
    atomic_flag_clear_explicit(&slot->is_taken, memory_order_release);
  return result;
}

// The C library's own would read its settings, and use wider registers.
static void copy(void *to, const void *from, size_t size) {
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}

ERIM_ENTRY(VAULT, bool, vault_open, (void)) {
  enum { ALIGNMENT = _Alignof(struct slot) };
  uintptr_t block = (uintptr_t)erim_malloc((SLOTS + 1) * sizeof(struct slot));
  struct slot *none = NULL;
  return block && atomic_compare_exchange_strong(
                      root(), &none, (void *)((block | (ALIGNMENT - 1)) + 1));
}

ERIM_ENTRY(VAULT, bool, vault_set_key,
           (unsigned number, const uint8_t *key, size_t size)) {
  struct slot *slot = take(number);
  if (!slot || (size != 16 && size != 32) || !erim_is_outside(key, size))
    return release(slot, false);
  slot->cipher = size == 16 ? &AES_128 : &AES_256;
  slot->has_message = false;
  slot->cipher->expand_key(key, &slot->key);
  return release(slot, true);
}

static bool overwrite(unsigned number, const struct slot *source) {
  struct slot *slot = take(number);
  if (slot)
    copy(slot, source, offsetof(struct slot, is_taken));
  return release(slot, slot);
}

ERIM_ENTRY(VAULT, bool, vault_copy, (unsigned to, unsigned from)) {
  struct slot *source = take(from);
  return release(source, source && overwrite(to, source));
}

ERIM_ENTRY(VAULT, bool, vault_erase, (unsigned number)) {
  static const struct slot EMPTY;
  return overwrite(number, &EMPTY);
}

static bool is_sound(const struct request *request) {
  return request->encrypts <= 1 &&
         erim_is_outside(request->iv, request->iv_size) &&
         erim_is_outside(request->header, request->header_size) &&
         erim_is_outside(request->in, request->size) &&
         erim_is_outside(request->out, request->size) &&
         erim_is_outside(request->tag, request->tag_size) &&
         (!request->iv || request->iv_size) &&
         (!request->tag || request->tag_size - 1 < TAG_SIZE);
}

static bool finish(struct slot *slot, const struct request *request) {
  uint8_t tag[TAG_SIZE], difference = 0;
  slot->has_message = false;
  slot->cipher->finish[request->encrypts](
      &slot->key, &slot->message, request->encrypts ? request->tag : tag,
      request->tag_size);
  for (size_t i = 0; !request->encrypts && i < request->tag_size; i++)
    difference |= tag[i] ^ request->tag[i];
  return !difference;
}

static bool run(struct slot *slot, const struct request *request) {
  if (!slot->cipher || !(request->iv || slot->has_message))
    return false;
  if (request->iv)
    slot->cipher->start(&slot->key, &slot->message, request->iv,
                        request->iv_size, request->header,
                        request->header_size);
  slot->has_message = true;
  if (request->size)
    slot->cipher->update[request->encrypts](
        &slot->key, &slot->message, request->out, request->in, request->size);
  return !request->tag || finish(slot, request);
}

ERIM_ENTRY(VAULT, bool, vault_run,
           (unsigned number, const struct request *shared)) {
  if (!erim_is_outside(shared, sizeof *shared))
    return false;
  // Another thread could change it after the checks.
  struct request request = *shared;
  __asm__("" : "+m"(request));
  struct slot *slot = take(number);
  return release(slot, slot && is_sound(&request) && run(slot, &request));
}
