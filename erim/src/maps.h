// SPDX-License-Identifier: MIT
// A line of /proc/PID/maps.
#ifndef ERIM_MAPS_H
#define ERIM_MAPS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

struct maps_line {
  uintptr_t start, end;
  int rights;
  bool is_shared;
  uint64_t offset, inode;
  // Within the text that was parsed.
  const char *name;
};

static inline bool parse_maps_line(char *text, struct maps_line *line) {
  char rights[5];
  int name = 0;
  text[strcspn(text, "\n")] = 0;
  if (sscanf(text, "%lx-%lx %4s %lx %*s %lu %n", &line->start, &line->end,
             rights, &line->offset, &line->inode, &name) != 5)
    return false;
  line->rights = (rights[0] == 'r' ? PROT_READ : 0) |
                 (rights[1] == 'w' ? PROT_WRITE : 0) |
                 (rights[2] == 'x' ? PROT_EXEC : 0);
  line->is_shared = rights[3] == 's';
  line->name = text + name;
  return true;
}

// The kernel emulates that page's calls, so none of its bytes run.
static inline bool is_vsyscall_page(const struct maps_line *line) {
  return (intptr_t)line->start < 0;
}

#endif
