// sample-stacks clock|cycles: has perf sample this process, and wants stacks
// that lead from the kernel back into the program. Cycles are sampled by NMI.
#define _GNU_SOURCE
#include <err.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096, DATA = 64 * PAGE, ENOUGH = DATA / 16 };

static uint64_t address_of(const char *symbol) {
  FILE *symbols = fopen("/proc/kallsyms", "r");
  char name[512];
  uint64_t address;
  while (symbols && fscanf(symbols, "%lx %*c %511s%*[^\n]", &address, name) > 0)
    if (!strcmp(name, symbol))
      return address;
  errx(1, "the kernel has no %s", symbol);
}

// The last kernel frame is the system call's entry, and a user frame follows.
static int is_whole(const uint64_t *frames, uint64_t count, uint64_t entry) {
  for (uint64_t i = 2; i + 1 < count; i++)
    if (frames[i] == (uint64_t)PERF_CONTEXT_USER)
      return frames[i - 1] - entry < 256 && (int64_t)frames[i + 1] > 0;
  return 0;
}

int main(int argc, char **argv) {
  int by_nmi = argc == 2 && !strcmp(argv[1], "cycles");
  uint64_t entry = address_of("entry_SYSCALL_64_after_hwframe");
  struct perf_event_attr event = {
      .size = sizeof(event),
      .type = by_nmi ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
      .config = by_nmi ? PERF_COUNT_HW_CPU_CYCLES : PERF_COUNT_SW_CPU_CLOCK,
      .sample_period = 10000000,
      .sample_type = PERF_SAMPLE_CALLCHAIN,
  };
  int fd = syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
  if (fd < 0)
    err(1, "perf_event_open");
  struct perf_event_mmap_page *ring =
      mmap(NULL, PAGE + DATA, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (ring == MAP_FAILED)
    err(1, "mmap");

  static char noise[1 << 16];
  while (__atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE) < ENOUGH)
    if (getrandom(noise, sizeof(noise), GRND_INSECURE) < 0)
      err(1, "getrandom");

  int samples = 0, whole = 0;
  const struct perf_event_header *record;
  for (size_t at = 0; at < ENOUGH; at += record->size) {
    record = (const void *)((char *)ring + PAGE + at);
    const uint64_t *body = (const uint64_t *)(record + 1);
    if (record->type == PERF_RECORD_SAMPLE) {
      samples++;
      whole += is_whole(body + 1, body[0], entry);
    }
  }
  printf("%d of %d samples have a whole stack\n", whole, samples);
  // The rest are of user mode, or of the way in and out.
  return whole < samples * 9 / 10;
}
