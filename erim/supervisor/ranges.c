// SPDX-License-Identifier: MIT
#include "ranges.h"

#include "../tools/elf_file.h"

struct span pages_of(uintptr_t start, size_t size) {
  return (struct span){start & -PAGE, (start + size + PAGE - 1) & -PAGE};
}

void include(struct ranges *ranges, struct span span) {
  ranges->all = resized(ranges->all, (ranges->count + 1) * sizeof span);
  ranges->all[ranges->count++] = span;
}

void exclude(struct ranges *ranges, struct span span) {
  for (size_t i = ranges->count; i--;) {
    struct span old = ranges->all[i];
    if (!overlap(old, span))
      continue;
    ranges->all[i] = ranges->all[--ranges->count];
    if (old.start < span.start)
      include(ranges, (struct span){old.start, span.start});
    if (span.end < old.end)
      include(ranges, (struct span){span.end, old.end});
  }
}

bool touches(const struct ranges *ranges, struct span span) {
  for (size_t i = 0; i < ranges->count; i++)
    if (overlap(ranges->all[i], span))
      return true;
  return false;
}
