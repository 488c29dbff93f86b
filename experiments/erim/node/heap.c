// SPDX-License-Identifier: MIT
#include "heap.h"

#include <string.h>

// Small sizes go by steps, and larger ones by powers of two.
enum { STEP = 16, SMALL = 8192, CLASSES = SMALL / STEP + 32, HEADER = 8 };

static struct heap {
  char *next, *end;
  void *free[CLASSES];
} *heap;

static int round_up(int size) {
  return size <= SMALL ? (size + STEP - 1) & -STEP
                       : 1 << (32 - __builtin_clz(size - 1));
}

static void **list_for(int size) {
  return &heap->free[size <= SMALL ? size / STEP
                                   : SMALL / STEP + __builtin_ctz(size)];
}

static int size_of(void *block) { return ((long *)block)[-1]; }

static void *allocate(int size) {
  if (size <= 0 || size > 1 << 30)
    return NULL;
  void **list = list_for(size = round_up(size)), **block = *list;
  if (block) {
    *list = *block;
  } else if (heap->end - heap->next >= HEADER + size) {
    *(long *)heap->next = size;
    block = (void **)(heap->next + HEADER);
    heap->next += HEADER + size;
  }
  return block;
}

static void release(void *block) {
  void **list = list_for(size_of(block));
  *(void **)block = *list;
  *list = block;
}

static void *resize(void *old, int size) {
  if (size <= size_of(old))
    return old;
  void *new = allocate(size);
  if (new) {
    memcpy(new, old, size_of(old));
    release(old);
  }
  return new;
}

static int start(void *unused) { return (void)unused, SQLITE_OK; }

const sqlite3_mem_methods *heap_in(void *memory, size_t size) {
  static const sqlite3_mem_methods METHODS = {
      allocate, release, resize, size_of, round_up, start, NULL, NULL};
  heap = memory;
  heap->next = (char *)(heap + 1);
  heap->end = (char *)memory + size;
  return &METHODS;
}
