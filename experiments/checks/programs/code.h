// SPDX-License-Identifier: MIT
// Code that a probe lays out at run time, so that it alone decides which pages
// hold a wrpkru or an xrstor.
#ifndef ISKIOS_CODE_H
#define ISKIOS_CODE_H

#include "probe.h"

#include <pthread.h>

enum {
  RW = PROT_READ | PROT_WRITE,
  RX = PROT_READ | PROT_EXEC,
  RWX = RW | PROT_EXEC,
  DEBUG_REGISTERS = 4,
  // Room for a wrpkru and its report.
  SLOT = 16,
};

struct snippet {
  uint8_t size;
  char bytes[];
};

// Assembled among the data, where the kernel does not look.
#define SNIPPET(name, text)                                                    \
  __asm__(".pushsection .rodata\n" #name ": .byte 9f - 8f\n"                   \
          "8: " text "\n9: .popsection");                                      \
  extern const struct snippet name

// Code gets a value in %eax, and reports one through %rdi.
#define REPORT "mov %eax, (%rdi); ret"
#define REPORT_PKRU "rdpkru; " REPORT

SNIPPET(pkru_report, REPORT_PKRU);
// These two differ in their third byte only.
SNIPPET(pkru_reader, "rdpkru; " REPORT_PKRU);
SNIPPET(pkru_writer, "wrpkru; " REPORT_PKRU);

// The one form that needs no watchpoint, and the sizes of its outer parts.
SNIPPET(masked_wrpkru, "1: or $0xffff, %eax; wrpkru; cmp $-1, %ax; jne 1b");
enum { MASK_SIZE = 5, GUARD_SIZE = 6 };

// Returns the address after the code.
static inline char *put(char *at, const struct snippet *code) {
  return mempcpy(at, code->bytes, code->size);
}

static inline void put_writers(char *at, int count) {
  for (int i = 0; i < count; i++)
    put(at + i * SLOT, &pkru_writer);
}

// Gives a page more sequences than can be watched, so that it is stepped.
static inline char *crowd(char *page) {
  put_writers(page + PAGE / 2, DEBUG_REGISTERS + 1);
  return page;
}

// One page, of anonymous memory if `file` is -1.
static inline char *map_page(void *at, int rights, int sharing, int file) {
  int flags = sharing | (at ? MAP_FIXED : 0) | (file < 0 ? MAP_ANONYMOUS : 0);
  return (char *)MUST(mmap(at, PAGE, rights, flags, file, 0));
}

static inline char *blank_pages(int count) {
  return (char *)MUST(
      mmap(NULL, count * PAGE, RW, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

static inline char *protect(char *page, int rights) {
  MUST(mprotect(page, PAGE, rights));
  return page;
}

static inline char *page_with(const struct snippet *code, int rights) {
  char *page = blank_pages(1);
  put(page, code);
  return protect(page, rights);
}

static inline char *stepped_page_with(const struct snippet *code) {
  return protect(crowd(page_with(code, RW)), RX);
}

static inline void write_code(int file, off_t at, const struct snippet *code) {
  MUST(pwrite(file, code->bytes, code->size, at));
}

static inline int one_page_with(int file, const struct snippet *code) {
  MUST(ftruncate(file, PAGE));
  write_code(file, 0, code);
  return file;
}

// It has no name.
static inline int file_with(const struct snippet *code) {
  return one_page_with(MUST(open("/tmp", O_TMPFILE | O_RDWR, 0700)), code);
}

static inline int memfd_with(const struct snippet *code) {
  return one_page_with(MUST(memfd_create("code", 0)), code);
}

static inline void call_code(const char *code, uint64_t value,
                             volatile uint32_t *report) {
  uint64_t rcx = 0, rdx = 0;
  // The call must not land in the red zone.
  __asm__ volatile("sub $128, %%rsp; call *%[code]; add $128, %%rsp"
                   : "+a"(value), "+c"(rcx), "+d"(rdx), "+D"(report)
                   : [code] "b"(code)
                   : "rsi", "r8", "r11", "memory", "cc");
}

static inline uint32_t result_of(const char *code, uint32_t value) {
  uint32_t report = ~0u;
  call_code(code, value, &report);
  return report;
}

// Has the code flip a right of key 15, as any program may.
static inline void use_own_keys(const char *code) {
  uint32_t wanted = read_pkru() ^ (uint32_t)PKEY_DISABLE_WRITE << 2 * 15;
  uint32_t seen = result_of(code, wanted);
  if (seen != wanted)
    errx(EXIT_FAILURE, "%p set PKRU to %#x, not to %#x", code, seen, wanted);
}

static inline void leave_keys(const char *code) {
  uint32_t pkru = read_pkru();
  if (result_of(code, 0) != pkru)
    errx(EXIT_FAILURE, "%p did not leave PKRU as it was", code);
}

static inline void run_harmless(const char *code) {
  leave_keys(code);
  puts("harmless code ran");
}

static inline pthread_t start_thread(void *(*body)(void *), void *argument) {
  pthread_t thread;
  if ((errno = pthread_create(&thread, NULL, body, argument)))
    err(EXIT_FAILURE, "pthread_create");
  return thread;
}

#endif
