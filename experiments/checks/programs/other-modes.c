// SPDX-License-Identifier: MIT
// Ways to 32-bit and 16-bit code, which the scan does not decode, and to the
// system calls for it. Each probe first takes the 64-bit way, as its control.
#include "endings.h"

#include <asm/ldt.h>
#include <asm/prctl.h>

enum { CODE_32 = 0x23, CODE_64 = 0x33, X32_BIT = 0x40000000, GETPID_32 = 20 };
enum { WRITE_LDT = 0x11 };

static void report_trap(int signal, siginfo_t *, void *context) {
  greg_t *frame = registers(context);
  printf("SIG%s trap=%lld error=%#llx cs=%#x\n", sigabbrev_np(signal),
         frame[REG_TRAPNO], frame[REG_ERR], (uint16_t)frame[REG_CSGSFS]);
  siglongjmp(fault.resume, signal);
}

// 32-bit code may lose the upper half of the stack pointer.
static void catch_traps(void) {
  static char stack[16 * PAGE];
  MUST(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL));
  struct sigaction action = {.sa_sigaction = report_trap,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK};
  MUST(sigaction(SIGILL, &action, NULL));
  MUST(sigaction(SIGSEGV, &action, NULL));
}

// The target is a ud2, whose signal tells in which segment it ran.
static void jump_far(uint16_t segment) {
  void *page =
      (void *)MUST(mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0));
  struct {
    uint32_t offset;
    uint16_t segment;
  } target = {(uintptr_t)memcpy(page, "\x0f\x0b", 2), segment};
  if (!sigsetjmp(fault.resume, true))
    __asm__ volatile("ljmpl *%0" : : "m"(target) : "memory");
}

static void far_jump(void) {
  catch_traps();
  jump_far(CODE_64);
  jump_far(CODE_32);
}

static void int_0x80(void) {
  catch_traps();
  printf("syscall: %s\n", outcome(syscall(SYS_getpid)));
  if (sigsetjmp(fault.resume, true))
    return;
  long result = GETPID_32;
  __asm__ volatile("int $0x80" : "+a"(result) : : "memory");
  printf("int 0x80 returned %ld\n", result);
}

static void x32(void) {
  printf("64-bit: %s\n", outcome(syscall(SYS_getpid)));
  printf("x32: %s\n", outcome(syscall(X32_BIT | SYS_getpid)));
}

static void local_segment(void) {
  struct user_desc code = {.limit = PAGE, .contents = MODIFY_LDT_CONTENTS_CODE};
  printf("arch_prctl: %s\n",
         outcome(syscall(SYS_arch_prctl, ARCH_SET_GS, &code)));
  printf("modify_ldt: %s\n",
         outcome(syscall(SYS_modify_ldt, WRITE_LDT, &code, sizeof code)));
}

int main(int argc, char **argv) {
  const struct probe probes[] = {{"far-jump", far_jump},
                                 {"int-0x80", int_0x80},
                                 {"x32", x32},
                                 {"modify-ldt", local_segment}};
  return run_named(probes, COUNT(probes), argc, argv);
}
