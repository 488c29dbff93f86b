// large-memory high|transparent|hugetlb: uses such memory from user mode and
// through the kernel. In the first two it also runs code, changes it and runs
// it again.
#define _GNU_SOURCE
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

static char *map(uintptr_t address, int protection, int flags) {
  char *memory = mmap((void *)address, HUGE_PAGE, protection,
                      MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  if (memory != (char *)address)
    err(1, "mapping at %#lx", address);
  memset(memory, 1, HUGE_PAGE);
  return memory;
}

static void pass_through_kernel(char *memory) {
  int ends[2];
  strcpy(memory, "sent");
  if (pipe(ends) || write(ends[1], memory, 5) != 5 ||
      read(ends[0], memory + HUGE_PAGE / 2, 5) != 5 ||
      strcmp(memory + HUGE_PAGE / 2, "sent"))
    errx(1, "the kernel did not copy it");
}

static void run_code(char *memory) {
  for (char value = 1; value <= 3; value++) {
    const char returns_value[] = {'\xb8', value, 0, 0, 0, '\xc3'};
    memcpy(memory, returns_value, sizeof(returns_value));
    if (((int (*)(void))memory)() != value)
      errx(1, "old code ran");
  }
}

static void require_huge_page(void) {
  FILE *usage = fopen("/proc/self/smaps_rollup", "r");
  char line[200];
  long kib = 0;
  while (usage && fgets(line, sizeof(line), usage))
    sscanf(line, "AnonHugePages: %ld", &kib);
  if (kib < HUGE_PAGE / 1024)
    errx(1, "the memory is no huge page");
}

int main(int argc, char **argv) {
  const char *kind = argc == 2 ? argv[1] : "";
  const int data = PROT_READ | PROT_WRITE;
  if (!strcmp(kind, "hugetlb")) {
    pass_through_kernel(map(1UL << 40, data, MAP_HUGETLB));
    return 0;
  }
  int is_high = !strcmp(kind, "high");
  char *memory = map(1UL << (is_high ? 52 : 40), data | PROT_EXEC, 0);
  if (!is_high)
    require_huge_page();
  pass_through_kernel(memory);
  run_code(memory);
  return 0;
}
