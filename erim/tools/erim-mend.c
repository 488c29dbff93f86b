// SPDX-License-Identifier: MIT
// Rewrites this process's own code, before the security module inspects it.
// Whatever is left, the module refuses.
#include "../src/maps.h"
#include "loaded.h"

#include <stdlib.h>

enum { RX = PROT_READ | PROT_EXEC };

static bool has_unsafe(const uint8_t *code, size_t size) {
  for (size_t at = 0; (at = erim_find(code, size, at)) < size; at++)
    if (erim_judge(code, size, at, (uintptr_t)code) >= ERIM_BARE_WRPKRU)
      return true;
  return false;
}

static uint8_t *reserve_room(uintptr_t code) {
  FOR_EACH_ROOM(at, code) {
    if (mmap((void *)at, ROOM_WITH_MARGINS, PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
             0) == (void *)at)
      return (uint8_t *)at + PAGE;
  }
  return NULL;
}

// The code may be the C library's, so it stays executable, and none is called.
static bool write_code(uint8_t *pages, size_t offset, const uint8_t *bytes,
                       size_t size) {
  if (mprotect(pages, offset + size, RX | PROT_WRITE))
    return false;
  volatile uint8_t *to = pages + offset;
  for (size_t i = 0; i < size; i++)
    if (to[i] != bytes[i])
      to[i] = bytes[i];
  return !mprotect(pages, offset + size, RX);
}

static void mend_mapping(const struct maps_line *line, struct elf_file *file) {
  uint8_t *code = (uint8_t *)line->start, *room;
  size_t size = line->end - line->start;
  // Pages beyond the file's end cannot be read.
  if (line->offset + size >= file->size + PAGE || !has_unsafe(code, size))
    return;
  const Elf64_Phdr *segment = segment_in(file, line->offset, code, size);
  if (!segment || !(room = reserve_room(line->start)))
    return;
  struct code added;
  if (rewrite_segment(file, segment, line->start, (uintptr_t)room, &added) &&
      write_code(room, 0, added.bytes, added.size))
    write_code(code, segment->p_offset % PAGE, file->bytes + segment->p_offset,
               segment->p_filesz);
  free(added.bytes);
}

__attribute__((visibility("default"))) void erim_mend(void) {
  // Read whole, since mending changes it.
  FILE *maps = fopen("/proc/self/maps", "re");
  if (!maps)
    return;
  char *all = NULL, *rest;
  bool has_read = getdelim(&all, &(size_t){0}, 0, maps) > 0;
  fclose(maps);
  for (char *text = has_read ? strtok_r(all, "\n", &rest) : NULL; text;
       text = strtok_r(NULL, "\n", &rest)) {
    struct maps_line line;
    struct elf_file file = {0};
    if (parse_maps_line(text, &line) && line.rights == RX && !line.is_shared &&
        line.inode && !load_elf(line.name, &file))
      mend_mapping(&line, &file);
    free(file.bytes);
  }
  free(all);
}
