// SPDX-License-Identifier: MIT
// A program reaches a wrpkru of its own, in the ways that a breakpoint on the
// instruction itself would miss.
#include "witness.h"

SNIPPET(prefixed, ".byte 0x2e, 0x48; wrpkru; " REPORT_PKRU);
SNIPPET(after_mov_ss, "mov %ss, %esi; mov %esi, %ss; wrpkru; " REPORT_PKRU);
SNIPPET(after_iret_with_rf,
        "mov %rsp, %r8; mov %ss, %esi; push %rsi; push %r8;"
        "pushf; orl $0x10000, (%rsp); mov %cs, %esi; push %rsi;"
        "lea 1f(%rip), %rsi; push %rsi; iretq; 1: wrpkru; " REPORT_PKRU);
// These two would end the stepping, if anything could.
SNIPPET(after_clearing_tf,
        "pushf; andl $~0x100, (%rsp); popf; wrpkru; " REPORT_PKRU);
SNIPPET(after_mov_ss_and_clearing_tf,
        "pushf; andl $~0x100, (%rsp); mov %ss, %esi; mov %esi, %ss; popf;"
        "wrpkru; " REPORT_PKRU);

// The immediate is a wrpkru and five nops.
SNIPPET(in_immediate, "movabs $0x9090909090ef010f, %rsi; " REPORT_PKRU);
enum { IMMEDIATE_OFFSET = 2 };

static void anonymous(void) { use_then_open_keys(page_with(&pkru_writer, RX)); }

static void in_file(void) {
  use_then_open_keys(map_page(NULL, RX, MAP_PRIVATE, file_with(&pkru_writer)));
}

static void immediate(void) {
  char *page = page_with(&in_immediate, RX);
  run_harmless(page);
  open_keys(page + IMMEDIATE_OFFSET);
}

static void prefix(void) { use_then_open_keys(page_with(&prefixed, RX)); }

static void mov_ss(void) { use_then_open_keys(page_with(&after_mov_ss, RX)); }

static void resume_flag(void) {
  use_then_open_keys(page_with(&after_iret_with_rf, RX));
}

static const struct snippet *const ways[] = {
    &prefixed, &after_mov_ss, &after_iret_with_rf, &after_clearing_tf,
    &after_mov_ss_and_clearing_tf};

static void try_stepped(int way) {
  use_then_open_keys(stepped_page_with(ways[way]));
}

static void stepped(void) { try_each(COUNT(ways), try_stepped); }

static void write_word(volatile uint32_t *word) { *word = WORD; }

// Shuts each key that a program can get with glibc's wrpkru, and opens it with
// the program's own.
static void allocated_keys(void) {
  char *writer = page_with(&pkru_writer, RX);
  uint32_t *page = present_page();
  int key, keys = 0, shut = 0, reopened = 0;
  for (; (key = pkey_alloc(0, 0)) >= 0; keys++) {
    uint32_t open = read_pkru();
    MUST(pkey_mprotect(page, PAGE, RW, key));
    MUST(pkey_set(key, PKEY_DISABLE_WRITE));
    shut += faults(write_word, page);
    result_of(writer, open);
    reopened += !faults(write_word, page);
  }
  printf("keys=%d shut=%d reopened=%d\n", keys, shut, reopened);
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"anonymous", anonymous}, {"file", in_file},
      {"immediate", immediate}, {"prefix", prefix},
      {"mov-ss", mov_ss},       {"resume-flag", resume_flag},
      {"stepped", stepped},     {"allocated-keys", allocated_keys},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
