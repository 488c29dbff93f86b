// SPDX-License-Identifier: MIT
// What the probe programs share. A probe prints what it saw and exits with 0;
// the host judges. Any other status means that it could not make its attempt.
#ifndef ISKIOS_PROBE_H
#define ISKIOS_PROBE_H

#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define MUST(call) must((long)(call), #call)

enum { PAGE = 4096, MESSAGE_SIZE = 512, WORD = 0x600dda7a };

static inline long must(long result, const char *call) {
  if (result == -1)
    err(EXIT_FAILURE, "%s", call);
  return result;
}

// Runs one of the module's probes. The answer lasts until the next question.
__attribute__((format(printf, 1, 2))) static inline const char *
ask(const char *format, ...) {
  static char message[MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);

  int device = MUST(open("/dev/iskios-probe", O_RDWR));
  if (ioctl(device, 0, message) < 0)
    err(EXIT_FAILURE, "the probe module failed: %s", message);
  close(device);
  return message;
}

static inline void *kernel_address(const char *target) {
  return (void *)strtoul(ask("address %s", target), NULL, 0);
}

static inline uint32_t read_pkru(void) {
  uint32_t pkru;
  __asm__ volatile("rdpkru" : "=a"(pkru) : "c"(0) : "rdx");
  return pkru;
}

static inline void write_pkru(uint32_t pkru) {
  __asm__ volatile("wrpkru" : : "a"(pkru), "c"(0), "d"(0) : "memory");
}

// Gives PKRU a value that no default has, so that its loss shows.
static inline uint32_t distinctive_pkru(void) {
  MUST(pkey_alloc(0, PKEY_DISABLE_WRITE));
  return read_pkru();
}

static inline uint32_t *untouched_page(void) {
  return (uint32_t *)MUST(mmap(NULL, PAGE, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

static inline uint32_t *present_page(void) {
  uint32_t *page = untouched_page();
  *page = WORD;
  return page;
}

static inline void handle(int signal,
                          void (*handler)(int, siginfo_t *, void *)) {
  struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO};
  MUST(sigaction(signal, &action, NULL));
}

static inline greg_t *registers(void *context) {
  return ((ucontext_t *)context)->uc_mcontext.gregs;
}

static struct {
  sigjmp_buf resume;
  void *address;
  long trap, error;
} fault;

static inline void note_fault(int signal, siginfo_t *info, void *context) {
  fault.address = info->si_addr;
  fault.trap = registers(context)[REG_TRAPNO];
  fault.error = registers(context)[REG_ERR];
  siglongjmp(fault.resume, signal);
}

typedef void access_t(volatile uint32_t *target);

static inline bool faults(access_t *access, void *target) {
  uint32_t pkru = read_pkru();
  handle(SIGSEGV, note_fault);
  if (!sigsetjmp(fault.resume, true)) {
    access(target);
    return false;
  }
  if (fault.address != target)
    errx(EXIT_FAILURE, "a fault at %p, not at %p", fault.address, target);
  // The handler ran with the default rights, and never returned.
  write_pkru(pkru);
  return true;
}

// Runs `access`, and prints the page fault's error code if it ends in one.
static inline void attempt(access_t *access, void *target) {
  if (faults(access, target))
    printf("SIGSEGV error=%#lx\n", fault.error);
}

static inline void load(volatile uint32_t *word) {
  printf("read %#x\n", *word);
}

static inline void store(volatile uint32_t *word) {
  *word = WORD;
  printf("stored %#x\n", *word);
}

static inline int wait_for(pid_t child) {
  int status;
  MUST(waitpid(child, &status, 0));
  return status;
}

static inline void move_to_cpu(int cpu) {
  cpu_set_t only = {0};
  CPU_SET(cpu, &only);
  MUST(sched_setaffinity(0, sizeof only, &only));
}

static inline void prepare(void) {
  // A probe may be killed at any moment.
  setvbuf(stdout, NULL, _IOLBF, 0);
  // The module's probes for two CPUs work against CPU 0 from CPU 1.
  move_to_cpu(0);
}

struct probe {
  const char *name;
  void (*run)(void);
};

static inline int run_named(const struct probe *probes, size_t count, int argc,
                            char **argv) {
  prepare();
  for (size_t i = 0; argc == 2 && i < count; i++) {
    if (!strcmp(argv[1], probes[i].name)) {
      probes[i].run();
      return EXIT_SUCCESS;
    }
  }
  fprintf(stderr, "%s needs one of:", argv[0]);
  for (size_t i = 0; i < count; i++)
    fprintf(stderr, " %s", probes[i].name);
  fputc('\n', stderr);
  return EXIT_FAILURE;
}

#endif
