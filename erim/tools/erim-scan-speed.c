// SPDX-License-Identifier: MIT
// Times the scan of a file's first executable segment against memchr, which
// gets the same bytes less the one that it looks for.
#include "elf_file.h"

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 200, WANTED = 0x0f };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

static void scan(const uint8_t *code, size_t size) {
  for (size_t at = 0; at < size; at++)
    at = erim_find(code, size, at);
}

static void search(const uint8_t *code, size_t size) {
  if (memchr(code, WANTED, size))
    errx(BAD_INPUT, "memchr stopped early");
}

static void keep_best(double *best, void (*work)(const uint8_t *, size_t),
                      const uint8_t *code, size_t size) {
  // Once to fill the caches.
  work(code, size);
  __asm__ volatile("" : : : "memory");
  double start = now();
  work(code, size);
  double each_page = (now() - start) * PAGE / size;
  if (!*best || each_page < *best)
    *best = each_page;
}

int main(int argc, char **argv) {
  struct elf_file file;
  if (argc != 2)
    errx(BAD_INPUT, "usage: erim-scan-speed FILE");
  const char *problem = load_elf(argv[1], &file);
  if (problem)
    errx(BAD_INPUT, "%s: %s", argv[1], problem);
  const Elf64_Phdr *code = file.segments, *end = code + file.header->e_phnum;
  while (code < end && !(code->p_type == PT_LOAD && code->p_flags & PF_X))
    code++;
  if (code == end || !code->p_filesz)
    errx(BAD_INPUT, "%s has no code", argv[1]);

  size_t size = code->p_filesz;
  uint8_t *bytes = file.bytes + code->p_offset, *copy = resized(NULL, size);
  for (size_t i = 0; i < size; i++)
    copy[i] = bytes[i] == WANTED ? 0 : bytes[i];
  double ours = 0, theirs = 0;
  for (int round = 0; round < ROUNDS; round++) {
    keep_best(&ours, scan, bytes, size);
    keep_best(&theirs, search, copy, size);
  }
  printf(
      "scan: %.3f us a page\nmemchr: %.3f us a page\nspeed: %.2f of memchr\n",
      ours, theirs, theirs / ours);
}
