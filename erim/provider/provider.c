// SPDX-License-Identifier: MIT
// An OpenSSL 3 provider whose AES-GCM keys lie in a domain.
#include "gcm.h"

#include <err.h>
#include <openssl/core_dispatch.h>
#include <openssl/params.h>
#include <pthread.h>
#include <string.h>

static const OSSL_ALGORITHM *algorithms(void *provider, int operation,
                                        int *forbids_cache) {
  (void)provider;
  static const OSSL_ALGORITHM CIPHERS[] = {
      {"AES-128-GCM:id-aes128-GCM:2.16.840.1.101.3.4.1.6", "provider=erim",
       AES_128_GCM, NULL},
      {"AES-256-GCM:id-aes256-GCM:2.16.840.1.101.3.4.1.46", "provider=erim",
       AES_256_GCM, NULL},
      {0}};
  *forbids_cache = false;
  return operation == OSSL_OP_CIPHER ? CIPHERS : NULL;
}

static const char *setting_of_lock(const OSSL_CORE_HANDLE *handle,
                                   const OSSL_DISPATCH *core) {
  const char *text = "yes";
  OSSL_PARAM wanted[] = {OSSL_PARAM_utf8_ptr("lock", &text, 0), OSSL_PARAM_END};
  for (; core->function_id; core++)
    if (core->function_id == OSSL_FUNC_CORE_GET_PARAMS)
      OSSL_FUNC_core_get_params(core)(handle, wanted);
  return text;
}

// It exits on failure. OpenSSL would go on in silence with its own cipher.
static void set_up(const char *lock) {
  if (strcmp(lock, "yes") && strcmp(lock, "no"))
    errx(1, "ERIM's provider: lock is '%s'; set it to yes or no", lock);
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("aes"))
    errx(1, "ERIM's provider: this CPU lacks AVX2 or AES");
  if (erim_create(VAULT) || !vault_open() ||
      (!strcmp(lock, "yes") && erim_lock()))
    errx(1, "ERIM's provider: %s", erim_error());
}

__attribute__((visibility("default"))) int
OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core,
                   const OSSL_DISPATCH **own, void **context) {
  static const OSSL_DISPATCH FUNCTIONS[] = {
      {OSSL_FUNC_PROVIDER_QUERY_OPERATION, (void (*)(void))algorithms}, {0}};
  // Each library context loads it anew.
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static bool is_set_up;
  pthread_mutex_lock(&lock);
  if (!is_set_up)
    set_up(setting_of_lock(handle, core));
  is_set_up = true;
  pthread_mutex_unlock(&lock);
  *own = FUNCTIONS;
  *context = NULL;
  return true;
}
