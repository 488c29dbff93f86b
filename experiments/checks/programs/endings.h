// SPDX-License-Identifier: MIT
// One word for how a system call or a process ended.
#ifndef ISKIOS_ENDINGS_H
#define ISKIOS_ENDINGS_H

#include "probe.h"

static inline const char *outcome(long result) {
  return result < 0 ? strerrorname_np(errno) : "ok";
}

// A signal's name without SIG, or the error that the exit status stands for.
static inline const char *ending(int status) {
  if (WIFSIGNALED(status))
    return sigabbrev_np(WTERMSIG(status));
  return status ? strerrorname_np(WEXITSTATUS(status)) : "ok";
}

#endif
