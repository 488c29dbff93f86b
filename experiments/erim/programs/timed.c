// SPDX-License-Identifier: MIT
// Measures a whole program, whose output goes to a file.
//   timed ROW SETUP OUTPUT PROGRAM [ARGUMENT...]
#include "../timing.h"

#include <err.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc < 5)
    errx(2, "usage: timed ROW SETUP OUTPUT PROGRAM [ARGUMENT...]");
  struct span span = {0};
  int status;
  begin(&span);
  if (!fork()) {
    if (freopen(argv[3], "w", stdout))
      execvp(argv[4], argv + 4);
    err(127, "%s", argv[4]);
  }
  wait(&status);
  end(&span);
  report(argv[1], argv[2], 1, span);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
