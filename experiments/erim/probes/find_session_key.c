// SPDX-License-Identifier: MIT
// A client of 127.0.0.1:8443 that works out its own session's keys, and lists
// the protection keys of the server's pages that hold them. It needs root.
//   find_session_key PID
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <openssl/kdf.h>
#include <openssl/ssl.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { PAGE = 4096, KEY = 16, RANDOM = 32 };

static SSL *fetch_page(void) {
  static const char REQUEST[] = "GET /page HTTP/1.1\r\nHost: a\r\n\r\n";
  SSL_CTX *context = SSL_CTX_new(TLS_client_method());
  SSL_CTX_set_max_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context, "ECDHE-RSA-AES128-GCM-SHA256");
  SSL *session = SSL_new(context);
  BIO *socket = BIO_new_connect("127.0.0.1:8443");
  SSL_set_bio(session, socket, socket);
  char answer[16] = "";
  if (SSL_connect(session) <= 0 ||
      SSL_write(session, REQUEST, sizeof REQUEST - 1) <= 0 ||
      SSL_read(session, answer, 12) <= 0 || strcmp(answer, "HTTP/1.1 200"))
    errx(1, "the server does not answer");
  return session;
}

// RFC 5246, 6.3: the client's key, then the server's.
static void derive(SSL *session, unsigned char keys[2 * KEY]) {
  unsigned char master[48], seed[13 + 2 * RANDOM] = "key expansion";
  SSL_SESSION_get_master_key(SSL_get_session(session), master, sizeof master);
  SSL_get_server_random(session, seed + 13, RANDOM);
  SSL_get_client_random(session, seed + 13 + RANDOM, RANDOM);
  OSSL_PARAM inputs[] = {
      OSSL_PARAM_utf8_string("digest", "SHA256", 6),
      OSSL_PARAM_octet_string("secret", master, sizeof master),
      OSSL_PARAM_octet_string("seed", seed, sizeof seed), OSSL_PARAM_END};
  if (EVP_KDF_derive(EVP_KDF_CTX_new(EVP_KDF_fetch(NULL, "TLS1-PRF", NULL)),
                     keys, 2 * KEY, inputs) <= 0)
    errx(1, "cannot derive the keys");
}

static int holds(int memory, int pagemap, uintptr_t start, uintptr_t end,
                 const unsigned char *keys) {
  enum { BATCH = 512 };
  uint64_t entries[BATCH];
  char bytes[PAGE + KEY];
  for (size_t i = 0; start < end; i++, start += PAGE) {
    if (i % BATCH == 0 &&
        pread(pagemap, entries, sizeof entries, start / PAGE * 8) <= 0)
      err(1, "pagemap");
    ssize_t size = entries[i % BATCH] >> 63
                       ? pread(memory, bytes, sizeof bytes, start)
                       : 0;
    if (size > 0 && (memmem(bytes, size, keys, KEY) ||
                     memmem(bytes, size, keys + KEY, KEY)))
      return 1;
  }
  return 0;
}

int main(int argc, char **argv) {
  unsigned char keys[2 * KEY];
  derive(fetch_page(), keys);
  if (argc != 2 || chdir("/proc") || chdir(argv[1]))
    errx(1, "name the server's process");
  int memory = open("mem", O_RDONLY), pagemap = open("pagemap", O_RDONLY);
  FILE *mappings = fopen("smaps", "r");
  char line[512];
  uintptr_t start = 0, end = 0, one, other;
  unsigned found = 0;
  for (int key; fgets(line, sizeof line, mappings);)
    if (sscanf(line, "%lx-%lx", &one, &other) == 2)
      start = one, end = other;
    else if (sscanf(line, "ProtectionKey: %d", &key) == 1 &&
             (intptr_t)start > 0)
      found |= holds(memory, pagemap, start, end, keys) << key;
  for (int key = 0; key < 16; key++)
    if (found >> key & 1)
      printf("%d ", key);
  puts("");
}
