// SPDX-License-Identifier: MIT
// The frame of a probe that runs locked and, as its control, unlocked:
//   PROGRAM NAME [lock]
// It prints "works", or the name of an errno.
#define _GNU_SOURCE
#include <erim.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096, WORD = 0x600dda7a, RW = PROT_READ | PROT_WRITE };
enum { RX = PROT_READ | PROT_EXEC, PRIVATE = MAP_PRIVATE | MAP_ANONYMOUS };

struct probe {
  const char *name;
  bool (*works)(void);
};

#define PROBE(name)                                                            \
  static bool name(void);                                                      \
  __attribute__((                                                              \
      used, section("probes"))) static const struct probe name##_entry = {     \
      #name, name};                                                            \
  static bool name(void)

extern const struct probe __start_probes[], __stop_probes[];

static int *const secret = (int *)ERIM_BASE(ERIM_SECRET_0);

ERIM_ENTRY(ERIM_SECRET_0, int, exchange, (int new)) {
  int old = *secret;
  *secret = new;
  return old;
}

int main(int argc, char **argv) {
  if (getenv("RESERVE_SOCKET"))
    erim_reserve(ERIM_SECRET_0, SYS_socket);
  if (erim_create(ERIM_SECRET_0) || erim_create(ERIM_READABLE_0) ||
      (argc > 2 && erim_lock()))
    errx(1, "%s", erim_error());
  exchange(WORD);
  for (const struct probe *each = __start_probes; each < __stop_probes; each++)
    if (!strcmp(each->name, argv[1])) {
      errno = 0;
      puts(each->works() ? "works" : errno ? strerrorname_np(errno) : "fails");
      return 0;
    }
  errx(1, "there is no probe %s", argv[1]);
}
