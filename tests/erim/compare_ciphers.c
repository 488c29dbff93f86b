// SPDX-License-Identifier: MIT
// Runs random messages through the provider and through OpenSSL's own cipher.
#include <err.h>
#include <openssl/evp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { CASES = 300, LONGEST = 1500, TAG = 16 };

struct message {
  unsigned char key[32], iv[40], header[60], data[LONGEST], tag[TAG];
  int iv_size, header_size, size;
};

static bool feed(EVP_CIPHER_CTX *context, unsigned char *out,
                 const unsigned char *in, int size) {
  for (int done = 0, part, written; done < size; done += part) {
    part = 1 + rand() % (size - done);
    if (!EVP_CipherUpdate(context, out ? out + done : NULL, &written, in + done,
                          part))
      return false;
  }
  return true;
}

// Changes the data in place. A copy of the context does the second half.
static bool run(const char *name, const char *provider, bool encrypts,
                struct message *one) {
  EVP_CIPHER *cipher = EVP_CIPHER_fetch(NULL, name, provider);
  EVP_CIPHER_CTX *first = EVP_CIPHER_CTX_new(), *second = EVP_CIPHER_CTX_new();
  int half = one->size / 2, unused;
  if (!EVP_CipherInit_ex(first, cipher, NULL, NULL, NULL, encrypts) ||
      !EVP_CIPHER_CTX_ctrl(first, EVP_CTRL_AEAD_SET_IVLEN, one->iv_size, 0) ||
      !EVP_CipherInit_ex(first, NULL, NULL, one->key, one->iv, -1) ||
      !feed(first, NULL, one->header, one->header_size) ||
      !feed(first, one->data, one->data, half))
    errx(1, "%s of %s does not start", name, provider);
  // OpenSSL 3.0 cannot always copy its own.
  if (strstr(provider, "erim")) {
    if (!EVP_CIPHER_CTX_copy(second, first))
      errx(1, "cannot copy a context");
    EVP_CIPHER_CTX_free(first);
  } else {
    EVP_CIPHER_CTX_free(second);
    second = first;
  }
  bool is_done =
      feed(second, one->data + half, one->data + half, one->size - half) &&
      (encrypts ||
       EVP_CIPHER_CTX_ctrl(second, EVP_CTRL_AEAD_SET_TAG, TAG, one->tag)) &&
      EVP_CipherFinal_ex(second, one->data, &unused) &&
      (!encrypts ||
       EVP_CIPHER_CTX_ctrl(second, EVP_CTRL_AEAD_GET_TAG, TAG, one->tag));
  EVP_CIPHER_CTX_free(second);
  EVP_CIPHER_free(cipher);
  return is_done;
}

int main(void) {
  int same = 0, restored = 0, noticed = 0;
  for (int i = 0; i < CASES; i++) {
    const char *name = i % 2 ? "AES-128-GCM" : "AES-256-GCM";
    struct message plain;
    for (size_t at = 0; at < sizeof plain; at++)
      ((char *)&plain)[at] = rand();
    plain.iv_size = i % 3 ? 12 : 1 + rand() % sizeof plain.iv;
    plain.header_size = i % 5 ? rand() % sizeof plain.header : 0;
    plain.size = i < 40 ? i : rand() % LONGEST;

    struct message ours = plain, theirs = plain;
    same += run(name, "provider=erim", true, &ours) &&
            run(name, "provider=default", true, &theirs) &&
            !memcmp(&ours, &theirs, sizeof ours);
    restored += run(name, "provider=erim", false, &theirs) &&
                !memcmp(theirs.data, plain.data, LONGEST);
    ours.tag[i % TAG] ^= 1;
    noticed += !run(name, "provider=erim", false, &ours);
  }
  printf("%d %d %d\n", same, restored, noticed);
}
