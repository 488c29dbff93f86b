// SPDX-License-Identifier: MIT
// Measures a server that shares this CPU, without its own work. It sends a
// request on each connection, lets the server run until it has answered them
// all, and only then reads. The server must have the real-time priority 2.
//   tls-client PORT CONNECTIONS ROUNDS SETUP ROW...
// A row starts with the size of its page, which is site/SIZE, in KiB.
#include "../timing.h"

#include <err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { BELOW_SERVER = 1, ABOVE_SERVER = 3, LARGEST = 256 << 10 };

static void take_priority(int priority) {
  if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){priority}))
    err(1, "cannot take a real-time priority");
}

static SSL *connect_to(SSL_CTX *context, const char *port) {
  SSL *session = SSL_new(context);
  BIO *socket = BIO_new_connect("127.0.0.1");
  BIO_set_conn_port(socket, port);
  SSL_set_bio(session, socket, socket);
  if (SSL_connect(session) <= 0)
    errx(1, "no handshake with port %s", port);
  return session;
}

static void read_answer(SSL *session, const char *page, size_t size) {
  static char answer[LARGEST];
  if (poll(&(struct pollfd){SSL_get_fd(session), POLLIN, 0}, 1, 0) != 1)
    errx(1, "the server had not answered when it stopped running");
  char *body = NULL, *end = answer;
  while (!body || end < body + size) {
    int got = SSL_read(session, end, answer + sizeof answer - 1 - end);
    if (got <= 0)
      errx(1, "the server closed a connection");
    *(end += got) = 0;
    if (!body && (body = strstr(answer, "\r\n\r\n")))
      body += 4;
  }
  if (strncmp(answer, "HTTP/1.1 200", 12) || end != body + size ||
      memcmp(body, page, size))
    errx(1, "the answer is not the page of %zu bytes", size);
}

static struct span fetch(SSL **sessions, int count, int rounds, int kib) {
  static char page[LARGEST];
  char text[64];
  sprintf(text, "site/%d", kib);
  FILE *file = fopen(text, "r");
  if (!file || fread(page, 1, sizeof page / 2, file) != kib * 1024UL)
    errx(1, "%s does not have %d KiB", text, kib);
  fclose(file);

  int length = sprintf(text, "GET /%d HTTP/1.1\r\nHost: a\r\n\r\n", kib);
  struct span span = {0};
  // The first round warms up, and is not marked.
  for (int round = 0; round <= rounds; round++) {
    for (int i = 0; i < count; i++)
      SSL_write(sessions[i], text, length);
    if (round)
      begin(&span);
    take_priority(BELOW_SERVER);
    if (round)
      end(&span);
    take_priority(ABOVE_SERVER);
    for (int i = 0; i < count; i++)
      read_answer(sessions[i], page, kib * 1024UL);
  }
  return span;
}

int main(int argc, char **argv) {
  int count = argc > 5 ? atoi(argv[2]) : 0, rounds = count ? atoi(argv[3]) : 0;
  if (count <= 0 || rounds <= 0)
    errx(2, "usage: tls-client PORT CONNECTIONS ROUNDS SETUP ROW...");
  SSL_CTX *context = SSL_CTX_new(TLS_client_method());
  SSL **sessions = calloc(count, sizeof *sessions);
  for (int i = 0; i < count; i++)
    sessions[i] = connect_to(context, argv[1]);
  take_priority(ABOVE_SERVER);
  for (char **row = argv + 5; *row; row++)
    report(*row, argv[4], (long)count * rounds,
           fetch(sessions, count, rounds, atoi(*row)));
}
