// SPDX-License-Identifier: MIT
#include "elf_file.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void *resized(void *block, size_t size) {
  if (!(block = realloc(block, size ?: 1)))
    err(BAD_INPUT, "cannot get %zu bytes", size);
  return block;
}

static const char *read_whole(int descriptor, struct elf_file *file) {
  struct stat facts;
  if (fstat(descriptor, &facts))
    return strerror(errno);
  if (!S_ISREG(facts.st_mode))
    return "it is not a regular file";
  file->mode = facts.st_mode;
  file->bytes = resized(NULL, facts.st_size);
  while (file->size < (size_t)facts.st_size) {
    ssize_t got =
        read(descriptor, file->bytes + file->size, facts.st_size - file->size);
    if (got <= 0)
      return got ? strerror(errno) : "it shrank while it was read";
    file->size += got;
  }
  return NULL;
}

static bool lies_in(const struct elf_file *file, size_t offset, size_t size) {
  return offset <= file->size && size <= file->size - offset;
}

// Two may share a page only if it is the same page of the file.
static bool conflict(const Elf64_Phdr *before, const Elf64_Phdr *after) {
  uint64_t end = before->p_vaddr + before->p_memsz;
  return after->p_vaddr < end || ((after->p_vaddr & -PAGE) < end &&
                                  (before->p_flags | after->p_flags) & PF_X &&
                                  after->p_vaddr - after->p_offset !=
                                      before->p_vaddr - before->p_offset);
}

static const char *check_headers(struct elf_file *file) {
  if (file->size < SELFMAG || memcmp(file->bytes, ELFMAG, SELFMAG))
    return "it is not an ELF file";
  Elf64_Ehdr *header = file->header = (Elf64_Ehdr *)file->bytes;
  if (file->size < sizeof *header)
    return "it ends inside its ELF header";
  if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != EM_X86_64)
    return "it is not for x86-64";
  if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
    return "it is neither a program nor a shared library; link it first";
  if (header->e_phentsize != sizeof *file->segments || header->e_phoff % 8 ||
      !lies_in(file, header->e_phoff, header->e_phnum * sizeof *file->segments))
    return "its table of segments is damaged";

  file->segments = (Elf64_Phdr *)(file->bytes + header->e_phoff);
  const Elf64_Phdr *before = NULL;
  for (int i = 0; i < header->e_phnum; i++) {
    const Elf64_Phdr *segment = &file->segments[i];
    if (segment->p_type != PT_LOAD)
      continue;
    if (before && conflict(before, segment))
      return "its segments overlap, or are out of order";
    before = segment;
    if (!segment->p_filesz && !(segment->p_flags & PF_X))
      continue;
    if (!lies_in(file, segment->p_offset, segment->p_filesz))
      return "it ends before one of its segments does";
    if ((segment->p_vaddr - segment->p_offset) % PAGE)
      return "one of its segments cannot be mapped";
  }
  return NULL;
}

const char *load_elf(const char *path, struct elf_file *file) {
  *file = (struct elf_file){0};
  // Or a FIFO would block.
  int descriptor = open(path, O_RDONLY | O_NONBLOCK);
  if (descriptor < 0)
    return strerror(errno);
  const char *problem = read_whole(descriptor, file);
  close(descriptor);
  return problem ?: check_headers(file);
}

uint8_t *bytes_at(const struct elf_file *file, uint64_t address, size_t size) {
  for (int i = 0; i < file->header->e_phnum; i++) {
    const Elf64_Phdr *segment = &file->segments[i];
    uint64_t into = address - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && into < segment->p_filesz &&
        size <= segment->p_filesz - into)
      return file->bytes + segment->p_offset + into;
  }
  return NULL;
}

const Elf64_Phdr *text_relocations(const struct elf_file *file) {
  for (int i = 0; i < file->header->e_phnum; i++) {
    const Elf64_Phdr *segment = &file->segments[i];
    if (segment->p_type != PT_DYNAMIC ||
        !lies_in(file, segment->p_offset, segment->p_filesz))
      continue;
    Elf64_Dyn entry;
    for (size_t at = 0; at + sizeof entry <= segment->p_filesz;
         at += sizeof entry) {
      memcpy(&entry, file->bytes + segment->p_offset + at, sizeof entry);
      if (entry.d_tag == DT_TEXTREL ||
          (entry.d_tag == DT_FLAGS && entry.d_un.d_val & DF_TEXTREL))
        return segment;
    }
  }
  return NULL;
}

struct sites {
  struct site *all;
  size_t count;
};

static void add(struct sites *sites, struct site site) {
  sites->all = resized(sites->all, (sites->count + 1) * sizeof site);
  sites->all[sites->count++] = site;
}

// Whole pages of the file, as far as it goes.
struct pages {
  size_t offset, size;
  uint64_t address;
  // The loader may zero the rest, and a guard with it.
  size_t lasting;
};

static void scan(const struct elf_file *file, struct pages pages,
                 struct sites *sites) {
  const uint8_t *code = file->bytes + pages.offset;
  for (size_t at = 0; (at = erim_find(code, pages.size, at)) < pages.size; at++)
    add(sites,
        (struct site){
            erim_judge(code, at + 3 > pages.lasting ? at + 3 : pages.lasting,
                       at, pages.address),
            pages.offset + at, pages.address + at});
}

static void scan_seam(const struct elf_file *file, struct pages before,
                      struct pages after, struct sites *sites) {
  enum { SIDE = 2 };
  uint8_t seam[2 * SIDE] = {0};
  if (before.size < SIDE || !after.size ||
      before.address + before.size != after.address)
    return;
  size_t offset = before.offset + before.size - SIDE;
  memcpy(seam, file->bytes + offset, SIDE);
  memcpy(seam + SIDE, file->bytes + after.offset, after.size < SIDE ? 1 : SIDE);
  size_t at = erim_find(seam, sizeof seam, 0);
  if (at < sizeof seam)
    add(sites, (struct site){erim_judge(seam, sizeof seam, at, 0), offset + at,
                             after.address - SIDE + at});
}

struct site *find_sites(const struct elf_file *file, size_t *count) {
  struct sites sites = {0};
  struct pages before = {0};
  const Elf64_Phdr *relocations = text_relocations(file);
  for (int i = 0; i < file->header->e_phnum; i++) {
    const Elf64_Phdr *segment = &file->segments[i];
    bool is_code = segment->p_type == PT_LOAD && segment->p_flags & PF_X;
    if ((is_code && segment->p_flags & PF_W) || segment == relocations ||
        (segment->p_type == PT_GNU_STACK && segment->p_flags & PF_X))
      add(&sites,
          (struct site){ERIM_CHANGEABLE, segment->p_offset, segment->p_vaddr});
    if (!is_code)
      continue;
    size_t start = segment->p_offset & -PAGE;
    size_t end = (segment->p_offset + segment->p_filesz + PAGE - 1) & -PAGE;
    struct pages pages = {start, (end < file->size ? end : file->size) - start,
                          segment->p_vaddr & -PAGE,
                          segment->p_offset + segment->p_filesz - start};
    scan_seam(file, before, pages, &sites);
    scan(file, pages, &sites);
    before = pages;
  }
  *count = sites.count;
  return sites.all;
}

void print_site(const char *path, struct site site, const char *remark) {
  printf("%s: offset 0x%zx, address 0x%lx: %s%s%s\n", path, site.offset,
         site.address, erim_describe(site.kind), remark ? ": " : "",
         remark ?: "");
}
