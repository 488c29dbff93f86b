// SPDX-License-Identifier: MIT
// Sets of addresses.
#ifndef ERIM_RANGES_H
#define ERIM_RANGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
  uintptr_t start, end;
};

struct ranges {
  struct span *all;
  size_t count;
};

// Whole pages. The end is 0 or less than the start if it wraps.
struct span pages_of(uintptr_t start, size_t size);

static inline size_t size_of(struct span span) { return span.end - span.start; }

static inline bool overlap(struct span one, struct span other) {
  return one.start < other.end && other.start < one.end;
}

void include(struct ranges *ranges, struct span span);
void exclude(struct ranges *ranges, struct span span);
bool touches(const struct ranges *ranges, struct span span);

#endif
