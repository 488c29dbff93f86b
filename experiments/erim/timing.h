// SPDX-License-Identifier: MIT
// Brackets what is measured, for the emulator's counter and for the clock.
#ifndef TIMING_H
#define TIMING_H

#include <stdio.h>
#include <time.h>

// The sum of some stretches of time.
struct span {
  long nanoseconds;
  int stretches;
};

static inline long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

// The no-op of iskios-mark.
static inline void mark(void) {
  __asm__ volatile(".byte 0x0f, 0x1f, 0x80; .ascii \"ISKI\"" : : : "memory");
}

static inline void begin(struct span *span) {
  span->nanoseconds -= now();
  mark();
}

static inline void end(struct span *span) {
  mark();
  span->nanoseconds += now();
  span->stretches++;
}

static inline void report(const char *row, const char *setup, long work,
                          struct span span) {
  printf("\n@span %s %s %ld %ld %d\n", row, setup, work, span.nanoseconds,
         span.stretches);
  fflush(stdout);
}

#endif
