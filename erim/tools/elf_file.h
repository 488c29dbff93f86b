// SPDX-License-Identifier: MIT
// A linked x86-64 ELF file, in memory.
#ifndef ERIM_ELF_FILE_H
#define ERIM_ELF_FILE_H

#include <elf.h>
#include <erim.h>

enum { PAGE = 4096 };
enum { CLEAN = 0, UNSAFE = 1, BAD_INPUT = 2 };

struct elf_file {
  uint8_t *bytes;
  size_t size;
  mode_t mode;
  Elf64_Ehdr *header;
  Elf64_Phdr *segments;
};

struct site {
  enum erim_kind kind;
  size_t offset;
  uint64_t address;
};

// Returns NULL, or why the file will not do.
const char *load_elf(const char *path, struct elf_file *file);

// The bytes that are loaded at an address, or NULL unless the file has them
// all.
uint8_t *bytes_at(const struct elf_file *file, uint64_t address, size_t size);

// The dynamic segment if the loader is to write to code, or NULL.
const Elf64_Phdr *text_relocations(const struct elf_file *file);

// Every sequence in the pages that a loader makes executable. Free the result.
struct site *find_sites(const struct elf_file *file, size_t *count);

void print_site(const char *path, struct site site, const char *remark);

// As realloc, but it ends the program if memory runs out.
void *resized(void *block, size_t size);

#endif
