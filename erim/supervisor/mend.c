// SPDX-License-Identifier: MIT
#include "mend.h"

#include "../tools/patch.h"
#include "../tools/references.h"
#include "tracee.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum { ROOM = 1 << 20, TRAP = 0xcc };

// That which the mapping holds, whole and unchanged.
static const Elf64_Phdr *segment_in(const struct elf_file *file,
                                    const struct mapping *mapping,
                                    const uint8_t *bytes) {
  for (int i = 0; i < file->header->e_phnum; i++) {
    const Elf64_Phdr *each = &file->segments[i];
    if (each->p_type == PT_LOAD && each->p_flags & PF_X &&
        (each->p_offset & -PAGE) == mapping->offset &&
        each->p_offset % PAGE + each->p_filesz <= size_of(mapping->span) &&
        !memcmp(bytes + each->p_offset % PAGE, file->bytes + each->p_offset,
                each->p_filesz))
      return each;
  }
  return NULL;
}

// Near enough for a jump, and with an empty page on each side. 0 if none is.
static uintptr_t room_near(const struct memory *memory, uintptr_t code) {
  enum { REACH = 1 << 30, SIZE = ROOM + 2 * PAGE };
  for (uintptr_t at = code - SIZE; at > UINT32_MAX && code - at < REACH;
       at -= SIZE) {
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

static void remove_all(struct elf_file *file, const Elf64_Phdr *segment,
                       struct code *added) {
  size_t count;
  unsigned rules;
  struct site *sites = find_sites(file, &count);
  collect_references(file);
  for (size_t i = 0; i < count; i++)
    if (sites[i].kind >= ERIM_BARE_WRPKRU &&
        sites[i].address - segment->p_vaddr < segment->p_filesz)
      remove_sequence(file, sites[i], added, &rules);
  free(sites);
}

// The file is untrusted, and so is what the rewriter makes of it.
static bool is_harmless(const struct code *added, uintptr_t address) {
  for (size_t at = 0;
       (at = erim_find(added->bytes, added->size, at)) < added->size; at++)
    if (erim_judge(added->bytes, added->size, at, address) >= ERIM_ENTRANCE)
      return false;
  return true;
}

static struct span mend_segment(const struct memory *memory,
                                struct elf_file *file,
                                const Elf64_Phdr *segment, uintptr_t start,
                                uint8_t *bytes) {
  uintptr_t room = room_near(memory, start);
  if (!room)
    return (struct span){0};
  struct code added = {.address = room - start + (segment->p_vaddr & -PAGE)};
  remove_all(file, segment, &added);
  while (added.size % PAGE)
    emit_bytes(&added, (uint8_t[]){TRAP}, 1);
  struct span pages = {room, room + added.size};
  if (!added.size ||
      (added.size <= ROOM && is_harmless(&added, room) &&
       !replace(memory, pages, added.bytes, PROT_READ | PROT_EXEC)))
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
      (segment = segment_in(&file, mapping, bytes)))
    pages = mend_segment(memory, &file, segment, mapping->span.start, bytes);
  free(file.bytes);
  return pages;
}
