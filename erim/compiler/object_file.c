// SPDX-License-Identifier: MIT
#include "object_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define FOR_EACH_ENTRY(type, each, object, section)                            \
  for (const type *each = (type *)((object)->bytes + (section)->sh_offset),    \
                  *end = each + (section)->sh_size / sizeof(type);             \
       each < end; each++)

struct object read_object(const char *path) {
  struct object object = {0};
  struct stat facts;
  FILE *in =
      stat(path, &facts) || !S_ISREG(facts.st_mode) ? NULL : fopen(path, "r");
  if (!in)
    return object;
  object.bytes = resized(NULL, facts.st_size);
  const Elf64_Ehdr *header = (Elf64_Ehdr *)object.bytes;
  if (fread(object.bytes, 1, facts.st_size, in) >= sizeof *header &&
      header->e_ident[EI_CLASS] == ELFCLASS64 &&
      header->e_machine == EM_X86_64) {
    object.sections = (Elf64_Shdr *)(object.bytes + header->e_shoff);
    object.section_count = header->e_shnum;
  }
  fclose(in);
  return object;
}

bool next_unsafe(const struct object *object, struct place *place) {
  for (; place->section < object->section_count;
       *place = (struct place){place->section + 1, 0}) {
    const Elf64_Shdr *section = &object->sections[place->section];
    if (section->sh_type != SHT_PROGBITS ||
        !(section->sh_flags & SHF_EXECINSTR))
      continue;
    const uint8_t *code = object->bytes + section->sh_offset;
    size_t size = section->sh_size, *at = &place->offset;
    for (; (*at = erim_find(code, size, *at)) < size; ++*at)
      if (erim_judge(code, size, *at, 0) >= ERIM_BARE_WRPKRU)
        return true;
  }
  return false;
}

long mark_before(const struct object *object, const char *prefix,
                 struct place *place) {
  long number = -1;
  size_t nearest = 0;
  for (size_t i = 0; i < object->section_count; i++) {
    const Elf64_Shdr *table = &object->sections[i];
    if (table->sh_type != SHT_SYMTAB)
      continue;
    const char *names =
        (char *)object->bytes + object->sections[table->sh_link].sh_offset;
    FOR_EACH_ENTRY(Elf64_Sym, symbol, object, table) {
      const char *name = names + symbol->st_name;
      if (symbol->st_shndx == place->section && symbol->st_value >= nearest &&
          symbol->st_value <= place->offset &&
          !strncmp(name, prefix, strlen(prefix))) {
        nearest = symbol->st_value;
        number = atol(name + strlen(prefix));
      }
    }
  }
  place->offset = nearest;
  return number;
}

bool is_relocated(const struct object *object, struct place start,
                  size_t size) {
  for (size_t i = 0; i < object->section_count; i++) {
    const Elf64_Shdr *table = &object->sections[i];
    if (table->sh_type == SHT_RELA && table->sh_info == start.section)
      FOR_EACH_ENTRY(Elf64_Rela, relocation, object, table) {
        if (relocation->r_offset - start.offset < size)
          return true;
      }
  }
  return false;
}
