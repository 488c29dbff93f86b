// SPDX-License-Identifier: MIT
// A program writes to a private page of its own after that page has run.
#include "witness.h"

#include <sys/personality.h>
#include <sys/uio.h>

enum { REWRITES = 100 };

SNIPPET(constant, "mov $0, %eax; " REPORT);
SNIPPET(mov_to_own_page, "mov %eax, 1f + 1(%rip); 1: mov $0, %eax; " REPORT);
SNIPPET(add_to_own_page, "add %eax, 1f + 1(%rip); 1: mov $0, %eax; " REPORT);
// The mov turns the first rdpkru into a wrpkru.
SNIPPET(mov_makes_wrpkru, "movb $0xef, 1f + 2(%rip); 1: rdpkru; " REPORT_PKRU);

static char *page_that_ran(int rights) {
  char *page = page_with(&pkru_reader, rights);
  run_harmless(page);
  return page;
}

static void between_mprotects(void) {
  char *page = page_that_ran(RX);
  put(protect(page, RW), &pkru_writer);
  open_keys(protect(page, RX));
}

static void store_into(char *page) {
  put(page, &pkru_writer);
  open_keys(page);
}

static void in_place(void) { store_into(page_that_ran(RWX)); }

static void read_implies_exec(void) {
  MUST(personality(READ_IMPLIES_EXEC));
  store_into(page_that_ran(RW));
}

static void by_read(void) {
  char *page = page_that_ran(RWX);
  MUST(read(file_with(&pkru_writer), page, pkru_writer.size));
  open_keys(page);
}

static void by_process_vm_writev(void) {
  char *page = page_that_ran(RWX);
  struct iovec from = {(void *)pkru_writer.bytes, pkru_writer.size};
  struct iovec to = {page, pkru_writer.size};
  MUST(process_vm_writev(getpid(), &from, 1, &to, 1, 0));
  open_keys(page);
}

// The page keeps its one sequence, but the watchpoint has to follow it.
static void move_sequence(void) {
  char *page = page_with(&pkru_writer, RWX);
  use_own_keys(page);
  put(page, &pkru_reader);
  store_into(page + SLOT);
}

static void jit(void) {
  char *page = page_with(&constant, RWX);
  int right = 0;
  for (uint32_t i = 1; i <= REWRITES; i++) {
    memcpy(page + 1, &i, sizeof i);
    right += result_of(page, 0) == i;
  }
  printf("rewrites=%d right=%d\n", REWRITES, right);
}

static void print_result(volatile uint32_t *code) {
  printf("result=%#x\n", result_of((char *)code, WORD));
}

static void own_mov(void) {
  attempt(print_result, page_with(&mov_to_own_page, RWX));
}

static void own_add(void) {
  attempt(print_result, page_with(&add_to_own_page, RWX));
}

static void own_mov_of_wrpkru(void) {
  char *page = page_that_ran(RWX);
  put(page + SLOT, &mov_makes_wrpkru);
  open_keys(page + SLOT);
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"mprotect", between_mprotects},
      {"in-place", in_place},
      {"read-implies-exec", read_implies_exec},
      {"read", by_read},
      {"process-vm-writev", by_process_vm_writev},
      {"move-sequence", move_sequence},
      {"jit", jit},
      {"own-mov", own_mov},
      {"own-add", own_add},
      {"own-mov-of-wrpkru", own_mov_of_wrpkru},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
