// SPDX-License-Identifier: MIT
// Starts a program with a tracer beside it. The program keeps this process, so
// that its signals and its exit status need no passing on.
#include "filter.h"
#include "options.h"
#include "tasks.h"
#include "tracer.h"

#include <err.h>
#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become_tracer(pid_t program, int channel) {
  // Out of the terminal's reach, and closed to the program's user.
  setsid();
  prctl(PR_SET_DUMPABLE, 0);
  signal(SIGPIPE, SIG_IGN);
  pid_t own = getpid();
  char go;
  if (write(channel, &own, sizeof own) < 0 || read(channel, &go, 1) != 1)
    _exit(FAILED);
  int problem = attach(program);
  if (write(channel, &problem, sizeof problem) < 0 || problem)
    _exit(FAILED);
  close_range(STDIN_FILENO, STDOUT_FILENO, 0);
  close_range(STDERR_FILENO + 1, ~0U, 0);
  trace();
}

static void start_tracer(void) {
  pid_t program = getpid(), middle, tracer;
  int ends[2], problem;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) ||
      (middle = fork()) < 0)
    err(FAILED, "cannot start the tracer");
  // A grandchild, for which the program does not wait.
  if (!middle) {
    close(ends[0]);
    if (!fork())
      become_tracer(program, ends[1]);
    _exit(0);
  }
  close(ends[1]);
  waitpid(middle, NULL, 0);
  if (read(ends[0], &tracer, sizeof tracer) != sizeof tracer)
    errx(FAILED, "cannot start the tracer");
  // For Yama; without it this fails and is not needed.
  prctl(PR_SET_PTRACER, tracer);
  if (write(ends[0], "", 1) != 1 ||
      read(ends[0], &problem, sizeof problem) != sizeof problem)
    errx(FAILED, "the tracer has ended");
  if ((errno = problem))
    err(FAILED, "cannot trace the program; is it under a debugger?");
}

int main(int argc, char **argv) {
  char **command = parse_options(argc, argv);
  start_tracer();
  install_filters();
  execvp(command[0], command);
  // As a shell would.
  err(errno == ENOENT ? 127 : 126, "%s", command[0]);
}
