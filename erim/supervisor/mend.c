// SPDX-License-Identifier: MIT
#include "mend.h"

#include "../tools/loaded.h"
#include "tracee.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

// 0 if there is none.
static uintptr_t room_near(const struct memory *memory, uintptr_t code) {
  enum { SIZE = ROOM_WITH_MARGINS };
  FOR_EACH_ROOM(at, code) {
    bool is_free = true;
    FOR_EACH_MAPPING(each, memory) {
      is_free &= !overlap(each->span, (struct span){at, at + SIZE});
    }
    // The list lacks the pages that were added since it was read.
    if (is_free && INJECT(memory->task, SYS_mmap, at, SIZE, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
                          0) == (long)at) {
      INJECT(memory->task, SYS_munmap, at, SIZE);
      return at + PAGE;
    }
  }
  return 0;
}

static struct span mend_segment(const struct memory *memory,
                                struct elf_file *file,
                                const Elf64_Phdr *segment, uintptr_t start,
                                uint8_t *bytes) {
  uintptr_t room = room_near(memory, start);
  if (!room)
    return (struct span){0};
  struct code added;
  bool is_rewritten = rewrite_segment(file, segment, start, room, &added);
  struct span pages = {room, room + added.size};
  if (is_rewritten && (!added.size || !replace(memory, pages, added.bytes,
                                               PROT_READ | PROT_EXEC)))
    memcpy(bytes + segment->p_offset % PAGE, file->bytes + segment->p_offset,
           segment->p_filesz);
  else
    pages = (struct span){0};
  free(added.bytes);
  return pages;
}

struct span mend(const struct memory *memory, const struct mapping *mapping,
                 uint8_t *bytes) {
  struct elf_file file = {0};
  struct span pages = {0};
  const Elf64_Phdr *segment;
  if (mapping->inode && !load_elf(mapping->name, &file) &&
      (segment =
           segment_in(&file, mapping->offset, bytes, size_of(mapping->span))))
    pages = mend_segment(memory, &file, segment, mapping->span.start, bytes);
  free(file.bytes);
  return pages;
}
