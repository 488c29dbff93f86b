// SPDX-License-Identifier: MIT
// Code that comes after the lock: libraries, and the output of JIT compilers.
#include "code.h"
#include "inspection.h"
#include "mend.h"
#include "tracee.h"

#include <errno.h>
#include <stdlib.h>

static int check_pages(const struct memory *memory, struct span span) {
  // Or the answer would tell of a domain's bytes.
  if (!erim_is_outside((void *)span.start, size_of(span)))
    return -EPERM;
  for (uintptr_t at = span.start; at < span.end;) {
    const struct mapping *mapping = mapping_at(memory, at);
    if (!mapping)
      return -ENOMEM;
    if (mapping->is_shared)
      return refuse_code(memory,
                         (struct erim_finding){ERIM_CHANGEABLE, at, NULL});
    at = mapping->span.end;
  }
  return 0;
}

// A thread that is stopped just after a sequence must still find its check.
static void make_final(struct task *task, struct span pages) {
  if (seal(task, pages))
    terminate(task, "a page with a guarded sequence could not be sealed");
}

static int install(const struct memory *memory, struct span span, int rights) {
  uint8_t *bytes = copy_of(memory, span);
  if (!bytes)
    return -ENOMEM;
  struct mapping part = *mapping_at(memory, span.start);
  struct erim_finding unsafe = first_unsafe(memory, span, bytes, 0);
  if (unsafe.address && span.end <= part.span.end) {
    // The kernel merges a file's pages with their readable neighbours.
    part.offset += span.start - part.span.start;
    part.span = span;
    make_final(memory->task, mend(memory, &part, bytes));
    unsafe = first_unsafe(memory, span, bytes, 0);
  }
  int result = unsafe.address ? refuse_code(memory, unsafe)
                              : replace(memory, span, bytes, rights);
  size_t size = size_of(span);
  for (size_t at = 0; !result && (at = erim_find(bytes, size, at)) < size; at++)
    make_final(memory->task, pages_of(span.start + at, 1));
  free(bytes);
  return result;
}

int admit(struct task *task, struct span span, int rights) {
  struct memory memory;
  int result = open_memory(task, &memory)
                   ?: check_pages(&memory, span)
                   ?: install(&memory, span, rights);
  close_memory(&memory);
  return result;
}
