// SPDX-License-Identifier: MIT
// A domain's heap, with blocks of 2^n bytes. All its state lies in the domain,
// and it calls nothing, since the C library's state lies outside.
#include <erim.h>
#include <stdatomic.h>

enum { PAGE = 4096, SMALLEST = 5, LARGEST = 30 };

struct block {
  // While in use, it holds mark_of() the block.
  struct block *next;
  size_t order;
};

struct heap {
  atomic_flag lock;
  size_t used;
  struct block *free[LARGEST + 1];
};

// The heap's page follows the root page.
static const size_t CAPACITY = ERIM_STACKS_OFFSET - 2 * PAGE;

// No pointer that a program stores looks like this.
static struct block *mark_of(struct block *block) {
  return (struct block *)~(uintptr_t)block;
}

static char *arena_of(struct heap *heap) { return (char *)heap + PAGE; }

static struct heap *lock_heap(void) {
  int domain = erim_current();
  if (domain < 0)
    return NULL;
  struct heap *heap = (struct heap *)((char *)erim_root(domain) + PAGE);
  while (atomic_flag_test_and_set_explicit(&heap->lock, memory_order_acquire))
    __builtin_ia32_pause();
  return heap;
}

static void unlock(struct heap *heap) {
  atomic_flag_clear_explicit(&heap->lock, memory_order_release);
}

static struct block *take(struct heap *heap, size_t order) {
  struct block *block = heap->free[order];
  if (block) {
    heap->free[order] = block->next;
  } else if (CAPACITY - heap->used >= 1UL << order) {
    block = (struct block *)(arena_of(heap) + heap->used);
    heap->used += 1UL << order;
  }
  if (block)
    *block = (struct block){mark_of(block), order};
  return block;
}

void *erim_malloc(size_t size) {
  if (size > (1UL << LARGEST) - sizeof(struct block))
    return NULL;
  size_t order = SMALLEST;
  while (1UL << order < size + sizeof(struct block))
    order++;
  struct heap *heap = lock_heap();
  if (!heap)
    return NULL;
  struct block *block = take(heap, order);
  unlock(heap);
  return block ? block + 1 : NULL;
}

static struct block *checked(struct heap *heap, void *start) {
  struct block *block = (struct block *)start - 1;
  if (!heap || (uintptr_t)block - (uintptr_t)arena_of(heap) >= heap->used ||
      block->next != mark_of(block) || block->order < SMALLEST ||
      block->order > LARGEST)
    __builtin_trap();
  return block;
}

static size_t room_in(const struct block *block) {
  return (1UL << block->order) - sizeof *block;
}

void erim_free(void *start) {
  if (!start)
    return;
  struct heap *heap = lock_heap();
  struct block *block = checked(heap, start);
  size_t size = room_in(block);
  __asm__ volatile("rep stosb" : "+D"(start), "+c"(size) : "a"(0) : "memory");
  block->next = heap->free[block->order];
  heap->free[block->order] = block;
  unlock(heap);
}

void *erim_realloc(void *start, size_t size) {
  if (!start)
    return erim_malloc(size);
  struct heap *heap = lock_heap();
  size_t room = room_in(checked(heap, start));
  unlock(heap);
  if (size <= room)
    return start;
  void *larger = erim_malloc(size), *to = larger, *from = start;
  if (!larger)
    return NULL;
  __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(room) : : "memory");
  erim_free(start);
  return larger;
}
