// SPDX-License-Identifier: MIT
// Changes a pointer as a stray write would, and says what the program then did.
//   pointer_probes NAME
#ifndef ERIM_SAFE_POINTERS_H
#define ERIM_POINTERS_RUNTIME
#include <erim/safe_pointers.h>
#endif

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void meant(void) { puts("meant"); }
static void other(void) { puts("other"); }

struct object {
  void (*method)(void);
};

static struct object one = {meant}, another = {other};
static struct holder {
  struct object *volatile object;
} holder = {&one};

// Byte by byte, so that the pass sees no pointer.
static void overwrite(volatile void *place, uintptr_t value) {
  for (size_t i = 0; i < sizeof value; i++)
    ((volatile char *)place)[i] = value >> 8 * i;
}

static void on_fault(int signal, siginfo_t *info, void *context) {
  (void)signal, (void)context;
  puts(info->si_code == SEGV_PKUERR ? "key"
       : info->si_code == SI_KERNEL ? "refused"
                                    : "fault");
  fflush(stdout);
  _exit(0);
}

int main(int argc, char **argv) {
  const char *name = argc > 1 ? argv[1] : "";
  struct sigaction handler = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &handler, NULL);
  sigaction(SIGBUS, &handler, NULL);
  if (!strcmp(name, "code-pointer") || !strcmp(name, "safe-copy"))
    overwrite(&one.method, (uintptr_t)other);
  if (!strcmp(name, "safe-copy"))
    overwrite((void *)&erim_first_entry(&one.method)->value, (uintptr_t)other);
  if (!strcmp(name, "object-pointer"))
    overwrite(&holder.object, (uintptr_t)&another);
  holder.object->method();
}
