// SPDX-License-Identifier: MIT
// A small debugger's hold on a child.
#ifndef ISKIOS_TRACEE_H
#define ISKIOS_TRACEE_H

#include "witness.h"

#include <stddef.h>
#include <sys/ptrace.h>
#include <sys/user.h>

#define USER_OFFSET(field) offsetof(struct user, field)

static pid_t tracee;
static int tracee_status;

static inline void stop_for_debugger(void) { kill(getpid(), SIGSTOP); }

// Returns once `body` has called stop_for_debugger().
static inline void start_tracee(void (*body)(void)) {
  tracee = fork_with_deadline();
  if (!tracee) {
    MUST(ptrace(PTRACE_TRACEME, 0, NULL, NULL));
    body();
    exit(EXIT_SUCCESS);
  }
  if (!WIFSTOPPED(wait_for(tracee)))
    errx(EXIT_FAILURE, "the tracee ended before its first stop");
  // Or a debugger that fails would leave it stopped for ever.
  MUST(ptrace(PTRACE_SETOPTIONS, tracee, NULL, PTRACE_O_EXITKILL));
}

// Returns the signal that stops the tracee next, or 0 if it ends.
static inline int resume_tracee(int request) {
  MUST(ptrace(request, tracee, NULL, NULL));
  tracee_status = wait_for(tracee);
  int signal = WIFSTOPPED(tracee_status) ? WSTOPSIG(tracee_status) : 0;
  if (signal && signal != SIGTRAP && signal != SIGSTOP)
    errx(EXIT_FAILURE, "the tracee got signal %d", signal);
  return signal;
}

static inline void end_as_tracee(void) {
  if (WIFSTOPPED(tracee_status) && resume_tracee(PTRACE_CONT))
    errx(EXIT_FAILURE, "the tracee stopped once too often");
  exit(ending_of(tracee_status));
}

static inline long peek_user(size_t offset) {
  return MUST(ptrace(PTRACE_PEEKUSER, tracee, offset, NULL));
}

static inline void poke_user(size_t offset, uintptr_t value) {
  MUST(ptrace(PTRACE_POKEUSER, tracee, offset, value));
}

#endif
