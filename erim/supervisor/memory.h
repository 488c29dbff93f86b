// SPDX-License-Identifier: MIT
// A task's memory, while all that share it are stopped.
#ifndef ERIM_MEMORY_H
#define ERIM_MEMORY_H

#include "tasks.h"

struct mapping {
  struct span span;
  int rights;
  bool is_shared;
  uint64_t offset, inode;
  char *name;
};

struct memory {
  struct task *task;
  int descriptor;
  // In order of address, and as they were when it was opened.
  struct mapping *mappings;
  size_t count;
};

#define FOR_EACH_MAPPING(each, memory)                                         \
  for (const struct mapping *each = (memory)->mappings;                        \
       each < (memory)->mappings + (memory)->count; each++)

// Stops the other tasks. Returns 0 or -errno; close it in either case.
int open_memory(struct task *task, struct memory *memory);
void close_memory(struct memory *memory);

const struct mapping *mapping_at(const struct memory *memory,
                                 uintptr_t address);
bool has_code(const struct memory *memory, struct span span);

// Zeros stand for the pages beyond a file's end. Free the result, which is NULL
// if memory runs out.
uint8_t *copy_of(const struct memory *memory, struct span span);

// Puts fresh private pages with these bytes there. A file's pages would follow
// its changes, even after a copy on write if it is truncated. Returns 0 or
// -errno.
int replace(const struct memory *memory, struct span span, const uint8_t *bytes,
            int rights);

#endif
