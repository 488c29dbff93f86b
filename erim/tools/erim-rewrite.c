// SPDX-License-Identifier: MIT
// Copies an ELF file without its unsafe wrpkru and xrstor.
#include "patch.h"
#include "references.h"
#include "rules.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char USAGE[] = "usage: erim-rewrite INPUT OUTPUT\n";

static uint64_t page_up(uint64_t number) { return (number + PAGE - 1) & -PAGE; }

// An empty page stays before it, so that there is no seam.
static uint64_t free_address(const struct elf_file *file) {
  uint64_t end = 0;
  for (int i = 0; i < file->header->e_phnum; i++) {
    const Elf64_Phdr *each = &file->segments[i];
    if (each->p_type == PT_LOAD && each->p_vaddr + each->p_memsz > end)
      end = each->p_vaddr + each->p_memsz;
  }
  return page_up(end) + PAGE;
}

// The table has no room to grow, and no program needs its notes to run.
static Elf64_Phdr *spare_segment(const struct elf_file *file) {
  for (int i = 0; i < file->header->e_phnum; i++)
    if (file->segments[i].p_type == PT_NOTE)
      return &file->segments[i];
  return NULL;
}

// Loaders want the segments in order of address, so the new one goes last.
static void add_segment(struct elf_file *file, const struct code *added) {
  Elf64_Phdr *spare = spare_segment(file);
  Elf64_Phdr *last = &file->segments[file->header->e_phnum - 1];
  memmove(spare, spare + 1, (last - spare) * sizeof *spare);
  *last = (Elf64_Phdr){
      PT_LOAD,        PF_R | PF_X, page_up(file->size), added->address,
      added->address, added->size, added->size,         PAGE};
}

static void write_copy(const char *path, const struct elf_file *file,
                       const struct code *added) {
  char *draft;
  if (asprintf(&draft, "%s.XXXXXX", path) < 0)
    err(BAD_INPUT, "%s", path);
  int descriptor = mkstemp(draft);
  FILE *out = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  if (!out)
    err(BAD_INPUT, "cannot write %s", path);
  fwrite(file->bytes, 1, file->size, out);
  if (added->size) {
    fseek(out, page_up(file->size), SEEK_SET);
    fwrite(added->bytes, 1, added->size, out);
  }
  if (ferror(out) || fchmod(descriptor, file->mode & 0777) || fclose(out) ||
      rename(draft, path)) {
    warn("cannot write %s", path);
    unlink(draft);
    exit(BAD_INPUT);
  }
}

static void require_other_file(const char *input, const char *output) {
  struct stat one, other;
  if (stat(output, &other))
    return;
  if (!S_ISREG(other.st_mode))
    errx(BAD_INPUT, "%s is not a regular file", output);
  if (!stat(input, &one) && one.st_dev == other.st_dev &&
      one.st_ino == other.st_ino)
    errx(BAD_INPUT, "%s is the input; name another file", output);
}

static void print_rules(const char *path, struct site site, unsigned rules) {
  char text[64] = "rewritten";
  for (int rule = 1; rule <= 7; rule++)
    if (rules & RULE(rule))
      sprintf(text + strlen(text), ", rule %d", rule);
  print_site(path, site, text);
}

int main(int argc, char **argv) {
  bool wants_help = argc == 2 && !strcmp(argv[1], "--help");
  if (argc != 3) {
    fputs(USAGE, wants_help ? stdout : stderr);
    return wants_help ? CLEAN : BAD_INPUT;
  }
  struct elf_file file;
  const char *problem = load_elf(argv[1], &file);
  if (problem)
    errx(BAD_INPUT, "%s: %s", argv[1], problem);
  require_other_file(argv[1], argv[2]);

  struct code added = {.address = free_address(&file)};
  size_t count;
  struct site *sites = find_sites(&file, &count);
  int status = CLEAN;
  if (count)
    collect_references(&file);
  for (size_t i = 0; i < count; i++) {
    unsigned rules = 0;
    if (sites[i].kind < ERIM_BARE_WRPKRU)
      continue;
    problem = spare_segment(&file)
                  ? remove_sequence(&file, sites[i], &added, &rules)
                  : "the file has no note whose place a new segment could take";
    if (problem) {
      print_site(argv[1], sites[i], problem);
      status = UNSAFE;
    } else {
      print_rules(argv[1], sites[i], rules);
    }
  }
  if (added.size)
    add_segment(&file, &added);
  write_copy(argv[2], &file, &added);
  return status;
}
