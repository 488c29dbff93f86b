// SPDX-License-Identifier: MIT
// Has a child dump core, and reports what the file holds.
#include "probe.h"

#include <asm/vsyscall.h>
#include <cpuid.h>
#include <elf.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { XSAVE_LEAF = 0xd, PKRU_FEATURE = 9 };

static const char *core_of_child(void) {
  MUST(chdir("/tmp"));
  pid_t child = MUST(fork());
  if (child == 0) {
    MUST(
        setrlimit(RLIMIT_CORE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}));
    abort();
  }
  if (!WCOREDUMP(wait_for(child)))
    errx(EXIT_FAILURE, "the child left no core");

  int file = MUST(open("core", O_RDONLY));
  struct stat about;
  MUST(fstat(file, &about));
  MUST(unlink("core"));
  return (char *)MUST(
      mmap(NULL, about.st_size, PROT_READ, MAP_PRIVATE, file, 0));
}

static size_t padded(size_t size) { return (size + 3) & ~3; }

static uint32_t pkru_in(const char *notes, size_t size) {
  unsigned offset, unused;
  __cpuid_count(XSAVE_LEAF, PKRU_FEATURE, unused, offset, unused, unused);
  for (const char *at = notes; at < notes + size;) {
    const Elf64_Nhdr *note = (const void *)at;
    const char *contents = at + sizeof *note + padded(note->n_namesz);
    if (note->n_type == NT_X86_XSTATE)
      return *(const uint32_t *)(contents + offset);
    at = contents + padded(note->n_descsz);
  }
  errx(EXIT_FAILURE, "the core has no XSAVE state");
}

int main(void) {
  prepare();
  uintptr_t page = (uintptr_t)present_page();
  uint32_t pkru = distinctive_pkru(), dumped_pkru = 0, word = 0;
  int kernel_ranges = 0;

  const char *core = core_of_child();
  const Elf64_Ehdr *header = (const void *)core;
  const Elf64_Phdr *parts = (const void *)(core + header->e_phoff);
  for (const Elf64_Phdr *part = parts; part < parts + header->e_phnum; part++) {
    const char *contents = core + part->p_offset;
    if (part->p_type == PT_NOTE)
      dumped_pkru = pkru_in(contents, part->p_filesz);
    else if (page - part->p_vaddr < part->p_filesz)
      word = *(const uint32_t *)(contents + (page - part->p_vaddr));
    // Linux gives every program the vsyscall page, which is above the kernel.
    if (part->p_vaddr != VSYSCALL_ADDR || part->p_memsz != PAGE)
      kernel_ranges += (long)(part->p_vaddr + part->p_memsz) < 0;
  }
  printf("word=%#x kernel_ranges=%d pkru=0x%08x same=%d\n", word, kernel_ranges,
         dumped_pkru, dumped_pkru == pkru);
}
