// SPDX-License-Identifier: MIT
#include "error.h"
#include "keys.h"

#include <erim/confine.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#if __has_include(<sys/rseq.h>)
#include <sys/rseq.h>
#endif

enum { PAGE = 4096, RW = PROT_READ | PROT_WRITE };

// In ordinary memory, which the library cannot write.
__attribute__((used)) static char *confined_stack __asm__("confined_stack");
__attribute__((used)) static char *host_stack __asm__("host_stack");

// clang-format off
__asm__(".pushsection .text\n"
        ".globl erim_call_confined; .type erim_call_confined, @function\n"
        ".p2align 4\n"
        "erim_call_confined:\n"
        "push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15\n"
        "mov %rsp, host_stack(%rip); mov confined_stack(%rip), %rsp\n"
        "mov %rdx, %r10; mov %rcx, %r11; xor %ecx, %ecx; xor %edx, %edx\n"
        ERIM_WRITE_PKRU(ERIM_CONFINED(ERIM_OUTSIDE))
        "mov %r10, %rdx; mov %r11, %rcx\n"
        "call *%r9\n"
        "mov %rax, %r10; xor %ecx, %ecx; xor %edx, %edx\n"
        ERIM_WRITE_PKRU(ERIM_HOSTING(ERIM_OUTSIDE))
        "mov host_stack(%rip), %rsp; mov %r10, %rax; cld\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx\n"
        "ret\n"
        ".size erim_call_confined, . - erim_call_confined\n"
        ".popsection");
// clang-format on

// The kernel writes to the thread's area whenever it preempts it, with the
// thread's rights, and ends the process if it cannot.
static int end_restartable_sequences(void) {
#ifdef RSEQ_SIG
  enum { REGISTERED_SIZE = 32 };
  struct rseq *area =
      (struct rseq *)((char *)__builtin_thread_pointer() + __rseq_offset);
  if (__rseq_size && (int)area->cpu_id >= 0 &&
      syscall(SYS_rseq, area, REGISTERED_SIZE, RSEQ_FLAG_UNREGISTER, RSEQ_SIG))
    return erim_fail("cannot end restartable sequences: %m; set "
                     "GLIBC_TUNABLES=glibc.pthread.rseq=0");
#endif
  return 0;
}

int erim_confine_pages(void *start, size_t size) {
  if (!confined_stack)
    return erim_fail("call erim_create_confinement() first");
  if (pkey_mprotect(start, size, RW, ERIM_CONFINED_KEY))
    return erim_fail("cannot confine the pages at %p: %m", start);
  return 0;
}

int erim_create_confinement(void) {
  if (erim_take_key(ERIM_CONFINED_KEY) || end_restartable_sequences())
    return -1;
  ERIM_SWITCH(ERIM_HOSTING(ERIM_OUTSIDE));
  char *guard = mmap(NULL, ERIM_STACK_SIZE, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (guard == MAP_FAILED)
    return erim_fail("cannot map the library's stack: %m");
  confined_stack = guard + ERIM_STACK_SIZE;
  return erim_confine_pages(guard + PAGE, ERIM_STACK_SIZE - PAGE);
}

struct variables {
  uintptr_t sought, start, end;
  bool is_program;
};

// Its relocated tables stay as they are: read-only.
static int find_variables(struct dl_phdr_info *object, size_t size,
                          void *result) {
  (void)size;
  struct variables *found = result, own = {0};
  uintptr_t constants_end = 0;
  for (const ElfW(Phdr) *each = object->dlpi_phdr;
       each < object->dlpi_phdr + object->dlpi_phnum; each++) {
    uintptr_t start = object->dlpi_addr + each->p_vaddr;
    if (each->p_type == PT_GNU_RELRO)
      constants_end = start + each->p_memsz;
    if (each->p_type == PT_LOAD && found->sought - start < each->p_memsz)
      own.sought = found->sought;
    if (each->p_type == PT_LOAD && each->p_flags & PF_W)
      own.start = start, own.end = start + each->p_memsz;
  }
  own.start = (own.start < constants_end ? constants_end : own.start) & -PAGE;
  own.is_program = !*object->dlpi_name;
  if (own.sought)
    *found = own;
  return !!own.sought;
}

int erim_confine_library(const void *address) {
  struct variables found = {.sought = (uintptr_t)address};
  if (!dl_iterate_phdr(find_variables, &found) || found.is_program)
    return erim_fail("no shared object holds the address %p", address);
  if ((uintptr_t)&host_stack - found.start < found.end - found.start)
    return erim_fail("the object at %p holds ERIM itself", address);
  return erim_confine_pages((void *)found.start, found.end - found.start);
}
