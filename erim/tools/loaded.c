// SPDX-License-Identifier: MIT
#include "loaded.h"

#include "patch.h"
#include "references.h"

#include <stdlib.h>
#include <string.h>

enum { TRAP = 0xcc };

const Elf64_Phdr *segment_in(const struct elf_file *file, uint64_t offset,
                             const uint8_t *bytes, size_t size) {
  for (int i = 0; i < file->header->e_phnum; i++) {
    const Elf64_Phdr *each = &file->segments[i];
    if (each->p_type == PT_LOAD && each->p_flags & PF_X &&
        (each->p_offset & -PAGE) == offset &&
        each->p_offset % PAGE + each->p_filesz <= size &&
        !memcmp(bytes + each->p_offset % PAGE, file->bytes + each->p_offset,
                each->p_filesz))
      return each;
  }
  return NULL;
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

bool rewrite_segment(struct elf_file *file, const Elf64_Phdr *segment,
                     uintptr_t start, uintptr_t room, struct code *added) {
  *added = (struct code){.address = room - start + (segment->p_vaddr & -PAGE)};
  remove_all(file, segment, added);
  while (added->size % PAGE)
    emit_bytes(added, (uint8_t[]){TRAP}, 1);
  return added->size <= ROOM && is_harmless(added, room);
}
