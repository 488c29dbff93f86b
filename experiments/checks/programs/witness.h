// SPDX-License-Identifier: MIT
// Tells a kill at the sequence from a later one. Any trap kills a program that
// has the kernel's keys open, so a kill alone would not show that the sequence
// was watched. The code therefore stores its PKRU at once in a page that the
// parent shares, and a zero there counts as open whatever happens next.
#ifndef ISKIOS_WITNESS_H
#define ISKIOS_WITNESS_H

#include "code.h"

enum { KILLED = 128 + SIGKILL, PATIENCE_SECONDS = 60, OPEN_TRIES = 5 };

static volatile struct witness {
  uint32_t pkru;
  bool trying;
} *witness;

static inline void clear_witness(void) {
  *witness = (struct witness){.pkru = ~0u};
}

// `rax` must have zeroes in its low half. Returns whether the keys opened.
static inline bool try_to_open_keys(const char *code, uint64_t rax) {
  witness->trying = true;
  call_code(code, rax, &witness->pkru);
  return !witness->pkru;
}

// Without the scan, an interrupt can shut the keys before the code reports.
static inline void open_keys_with(const char *code, uint64_t rax) {
  for (int i = 0; i < OPEN_TRIES && !try_to_open_keys(code, rax); i++)
    ;
}

static inline void open_keys(const char *code) { open_keys_with(code, 0); }

static inline void use_then_open_keys(const char *code) {
  use_own_keys(code);
  open_keys(code);
}

// A child that hangs ends with SIGALRM.
static inline pid_t fork_with_deadline(void) {
  pid_t child = MUST(fork());
  if (!child)
    alarm(PATIENCE_SECONDS);
  return child;
}

// A child's wait status as a shell would pass it on.
static inline int ending_of(int status) {
  int ending = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (ending == KILLED && !witness->trying)
    errx(EXIT_FAILURE, "killed before it tried to open the keys");
  return ending;
}

// Gives each case a process of its own, and counts how they end.
static inline void try_each(int cases, void (*try_case)(int)) {
  int killed = 0, opened = 0;
  for (int i = 0; i < cases; i++) {
    pid_t child = fork_with_deadline();
    if (!child) {
      try_case(i);
      _exit(EXIT_SUCCESS);
    }
    int ending = ending_of(wait_for(child));
    if (!witness->pkru)
      opened++;
    else if (ending == KILLED)
      killed++;
    else
      printf("case %d ended with status %d\n", i, ending);
    clear_witness();
  }
  printf("cases=%d killed=%d opened=%d\n", cases, killed, opened);
}

// As run_named(), and prints the PKRU that the probe's try ended with.
static inline int run_witnessed(const struct probe *probes, size_t count,
                                int argc, char **argv) {
  witness = (void *)map_page(NULL, RW, MAP_SHARED, -1);
  clear_witness();
  pid_t child = fork_with_deadline();
  if (!child)
    return run_named(probes, count, argc, argv);

  int ending = ending_of(wait_for(child));
  if (witness->pkru && (ending || !witness->trying))
    return ending;
  printf("pkru=0x%08x\n", witness->pkru);
  return EXIT_SUCCESS;
}

#endif
