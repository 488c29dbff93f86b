// SPDX-License-Identifier: MIT
// The code of a relocatable x86-64 ELF file that the assembler has just
// written.
#ifndef ERIM_OBJECT_FILE_H
#define ERIM_OBJECT_FILE_H

#include "../tools/elf_file.h"

struct object {
  uint8_t *bytes;
  const Elf64_Shdr *sections;
  size_t section_count;
};

struct place {
  size_t section, offset;
};

// Any other kind of file has no sections. Free its bytes.
struct object read_object(const char *path);

// Moves to the first unsafe sequence at or after a place, if there is one.
bool next_unsafe(const struct object *object, struct place *place);

// The number in the name of the nearest symbol at or before a place whose name
// starts with `prefix`, or -1. The place becomes that symbol's.
long mark_before(const struct object *object, const char *prefix,
                 struct place *place);

bool is_relocated(const struct object *object, struct place start, size_t size);

#endif
