// SPDX-License-Identifier: MIT
// What interception costs: makes a page of the C library's code executable.
//   new-code ROUNDS plain|erim
#include "../timing.h"

#include <erim.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE };

int main(int argc, char **argv) {
  int rounds = argc == 3 ? atoi(argv[1]) : 0;
  if (rounds <= 0)
    errx(2, "usage: new-code ROUNDS plain|erim");
  if (erim_create(ERIM_SECRET_0) || (!strcmp(argv[2], "erim") && erim_lock()))
    errx(1, "%s", erim_error());
  char *page = mmap(NULL, PAGE, RW, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  struct span span = {0};
  for (int left = rounds; left; left--) {
    memcpy(page, (void *)qsort, PAGE);
    begin(&span);
    int failed = mprotect(page, PAGE, PROT_READ | PROT_EXEC);
    end(&span);
    if (failed || mprotect(page, PAGE, RW))
      err(1, "mprotect");
  }
  report("new-code", argv[2], rounds, span);
}
