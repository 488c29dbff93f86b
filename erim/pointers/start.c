// SPDX-License-Identifier: MIT
// Makes the safe region, and tells it of the code and the pointers that the
// loader has put in place.
#include "runtime.h"

#include <err.h>
#include <link.h>
#include <sys/mman.h>

#define FOR_EACH_SEGMENT(each, object)                                         \
  for (const ElfW(Phdr) *each = (object)->dlpi_phdr;                           \
       each < (object)->dlpi_phdr + (object)->dlpi_phnum; each++)              \
    if (each->p_type == PT_LOAD)

extern const char __executable_start[], _end[];

void *erim_unless_code(void *value) {
  for (const struct erim_range *each = ERIM_SAFE->segments; each->size; each++)
    if ((uintptr_t)value - each->start < each->size)
      return ERIM_REFUSED;
  return value;
}

void erim_adopt_pointers(const void *start, size_t size) {
  for (void *const *slot = start; size >= WORD; size -= WORD, slot++)
    erim_keep(slot, erim_may_be_code(*slot) ? *slot : NULL);
}

// It grows before it moves, for the sake of other threads.
static void widen(const struct erim_range *range, uintptr_t start,
                  size_t size) {
  uintptr_t end = start + size, old_end = range->start + range->size;
  if (range->size) {
    start = start < range->start ? start : range->start;
    end = end > old_end ? end : old_end;
  }
  erim_write_word(&range->size, end - start);
  erim_write_word(&range->start, start);
}

static int note_code(struct dl_phdr_info *object, size_t size, void *next) {
  (void)size;
  const struct erim_range **range = next;
  bool is_program = *range == ERIM_SAFE->segments;
  FOR_EACH_SEGMENT(segment, object) {
    uintptr_t start = object->dlpi_addr + segment->p_vaddr;
    if (!(segment->p_flags & PF_X))
      continue;
    if (*range == &ERIM_SAFE->segments[ERIM_SEGMENTS - 1])
      errx(1, "ERIM: this program has too many libraries");
    erim_write_word(&(*range)->start, start);
    erim_write_word(&(*range)++->size, segment->p_memsz);
    widen(is_program ? &ERIM_SAFE->program : &ERIM_SAFE->libraries, start,
          segment->p_memsz);
  }
  return 0;
}

void erim_list_code(void) {
  const struct erim_range *next = ERIM_SAFE->segments;
  dl_iterate_phdr(note_code, &next);
  erim_write_word(&next->size, 0);
}

// The first object is the program.
static int keep_initial_values(struct dl_phdr_info *object, size_t size,
                               void *unused) {
  (void)size, (void)unused;
  FOR_EACH_SEGMENT(segment, object) {
    uintptr_t start = object->dlpi_addr + segment->p_vaddr;
    if (segment->p_flags & PF_X)
      continue;
    for (char **slot = (char **)(start & -WORD);
         (uintptr_t)(slot + 1) <= start + segment->p_filesz; slot++)
      if (erim_may_be_code(*slot) ||
          (*slot >= __executable_start && *slot <= _end))
        erim_keep(slot, *slot);
  }
  return true;
}

static int adopt_block(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_TLS && object->dlpi_tls_data)
      erim_adopt_pointers(object->dlpi_tls_data, object->dlpi_phdr[i].p_filesz);
  return true;
}

void erim_adopt_thread_variables(void) { dl_iterate_phdr(adopt_block, NULL); }

static void start(void) {
#ifdef ERIM_POINTERS_UNGUARDED
  if (mmap((void *)ERIM_SAFE, sizeof *ERIM_SAFE, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE,
           -1, 0) == MAP_FAILED)
    err(1, "cannot map the safe region");
#else
  if (erim_create(ERIM_POINTER_DOMAIN))
    errx(1, "ERIM: %s", erim_error());
#endif
  erim_list_code();
  if (erim_unless_code("a constant") == ERIM_REFUSED)
    errx(1, "ERIM: constants lie among the code; link with -z separate-code");
  dl_iterate_phdr(keep_initial_values, NULL);
  erim_adopt_thread_variables();
}
AT_START(start);
