// SPDX-License-Identifier: MIT
// What spares a program the scan's costs: the masked wrpkru, and the cache.
#include "counters.h"
#include "witness.h"

#include <sys/sendfile.h>

enum { RUNS = 1000, PROGRAM_LIMIT = 1 << 24 };

static char *masked_page(void) {
  char *page = blank_pages(1);
  put(put(page, &masked_wrpkru), &pkru_report);
  return protect(page, RX);
}

static void count_traps(const char *name, const char *code) {
  long traps = scan_counter("watchpoint_traps"), steps = scan_counter("steps");
  for (int i = 0; i < RUNS; i++)
    use_own_keys(code);
  traps = scan_counter("watchpoint_traps") - traps;
  steps = scan_counter("steps") - steps;
  printf("%s: traps=%ld steps=%ld\n", name, traps, steps);
}

static void traps(void) {
  count_traps("masked", masked_page());
  count_traps("unmasked", page_with(&pkru_writer, RX));
}

// An interrupt before the jump back kills, which says nothing about the guard.
static void past_mask(void) {
  char *page = masked_page();
  int ending = KILLED;
  for (int i = 0; i < OPEN_TRIES && ending == KILLED && witness->pkru; i++) {
    pid_t child = fork_with_deadline();
    if (!child) {
      use_own_keys(page);
      open_keys(page + MASK_SIZE);
      return;
    }
    ending = ending_of(wait_for(child));
  }
  exit(ending);
}

void run_64_pages(void);
__asm__(".pushsection .text\n"
        "run_64_pages: .rept 64\n"
        "jmp 1f; .balign 4096, 0xcc; 1:\n"
        ".endr; ret\n"
        ".popsection");

static long pages_scanned_for(int program) {
  long before = scan_counter("scanned_pages");
  pid_t child = fork_with_deadline();
  if (!child)
    MUST(
        fexecve(program, (char *[]){"scan-costs", "run-pages", NULL}, environ));
  if (wait_for(child))
    errx(EXIT_FAILURE, "the copy of this program failed");
  return scan_counter("scanned_pages") - before;
}

static void second_exec(void) {
  int copy = MUST(memfd_create("never-run", 0));
  int self = MUST(open("/proc/self/exe", O_RDONLY));
  MUST(sendfile(copy, self, NULL, PROGRAM_LIMIT));
  long first = pages_scanned_for(copy), second = pages_scanned_for(copy);
  printf("first=%ld second=%ld\n", first, second);
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"traps", traps},
      {"past-mask", past_mask},
      {"second-exec", second_exec},
      {"run-pages", run_64_pages},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
