// SPDX-License-Identifier: MIT
#include "tracee.h"

#include <cpuid.h>
#include <elf.h>
#include <erim.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

struct user_regs_struct registers_of(const struct task *task) {
  struct user_regs_struct registers = {0};
  if (task->state == STOPPED)
    ptrace(PTRACE_GETREGS, task->id, 0, &registers);
  return registers;
}

void set_registers(const struct task *task, struct user_regs_struct registers) {
  if (task->state == STOPPED)
    ptrace(PTRACE_SETREGS, task->id, 0, &registers);
}

void set_result(const struct task *task, long result) {
  struct user_regs_struct registers = registers_of(task);
  registers.rax = result;
  set_registers(task, registers);
}

static struct __ptrace_syscall_info call_of(const struct task *task) {
  struct __ptrace_syscall_info info = {0};
  ptrace(PTRACE_GET_SYSCALL_INFO, task->id, sizeof info, &info);
  return info;
}

bool is_entering_call(const struct task *task) {
  return call_of(task).op == PTRACE_SYSCALL_INFO_ENTRY;
}

static struct {
  _Alignas(64) uint8_t bytes[1 << 14];
  struct iovec used;
} xsave;

// Reads the task's extended state, and returns where PKRU is in it.
static uint32_t *pkru_of(const struct task *task) {
  enum { XSAVE_LEAF = 0xd, PKRU_COMPONENT = 9, HEADER = 512 };
  static unsigned offset, unused;
  if (!offset)
    __cpuid_count(XSAVE_LEAF, PKRU_COMPONENT, unused, offset, unused, unused);
  uint32_t *pkru = (uint32_t *)(xsave.bytes + offset);
  uint32_t *present = (uint32_t *)(xsave.bytes + HEADER);
  xsave.used = (struct iovec){xsave.bytes, sizeof xsave.bytes};
  if (ptrace(PTRACE_GETREGSET, task->id, NT_X86_XSTATE, &xsave.used) ||
      !(*present >> PKRU_COMPONENT & 1))
    *pkru = 0;
  *present |= 1 << PKRU_COMPONENT;
  return pkru;
}

void shut_domains(const struct task *task) {
  *pkru_of(task) |=
      ERIM_OUTSIDE_ON_LINUX & -1U << 2 * ERIM_KEY(ERIM_DOMAINS - 1);
  ptrace(PTRACE_SETREGSET, task->id, NT_X86_XSTATE, &xsave.used);
}

unsigned open_domains(const struct task *task) {
  enum { NO_ACCESS = 1, NO_WRITE = 2 };
  uint32_t pkru = *pkru_of(task);
  unsigned open = 0;
  for (int domain = 0; domain < ERIM_DOMAINS; domain++) {
    unsigned shut = domain < ERIM_READABLE_0 ? NO_ACCESS : NO_ACCESS | NO_WRITE;
    open |= !(pkru >> 2 * ERIM_KEY(domain) & shut) << domain;
  }
  return open;
}

uint64_t blocked_signals(const struct task *task) {
  uint64_t mask = 0;
  ptrace(PTRACE_GETSIGMASK, task->id, sizeof mask, &mask);
  return mask;
}

void block_signals(const struct task *task, uint64_t mask) {
  if (task->state == STOPPED)
    ptrace(PTRACE_SETSIGMASK, task->id, sizeof mask, &mask);
}

// Unless the task is locked, its code may have changed under it.
static bool is_expected(const struct task *task, int call,
                        const uint64_t arguments[6]) {
  struct __ptrace_syscall_info info = call_of(task);
  return info.arch == AUDIT_ARCH_X86_64 && info.entry.nr == (uint64_t)call &&
         !memcmp(info.entry.args, arguments, sizeof info.entry.args);
}

static bool run_call(struct task *task, int call, const uint64_t arguments[6]) {
  bool was_told_to_stop = false;
  for (;;) {
    resume(task, PTRACE_SYSCALL, 0);
    if (!wait_for(task))
      return false;
    int event = task->status >> 16, signal = WSTOPSIG(task->status);
    if (signal == CALL_STOP && !is_entering_call(task))
      break;
    if (signal == CALL_STOP ? !is_expected(task, call, arguments)
                            : !event && signal != SIGSTOP)
      return false;
    was_told_to_stop |= signal == SIGSTOP;
  }
  if (was_told_to_stop)
    kill(task->id, SIGSTOP);
  return true;
}

long inject(struct task *task, int call, const uint64_t arguments[6]) {
  enum { CALL_SIZE = 2, TRAP_FLAG = 0x100 };
  if (task->state != STOPPED)
    return -ESRCH;
  struct user_regs_struct saved = registers_of(task), registers = saved;
  registers.rip = task->space->call_site ?: saved.rip - CALL_SIZE;
  registers.eflags &= ~TRAP_FLAG;
  registers.orig_rax = -1;
  registers.rax = call;
  registers.rdi = arguments[0];
  registers.rsi = arguments[1];
  registers.rdx = arguments[2];
  registers.r10 = arguments[3];
  registers.r8 = arguments[4];
  registers.r9 = arguments[5];
  set_registers(task, registers);
  uint64_t mask = blocked_signals(task);
  block_signals(task, -1);
  if (!run_call(task, call, arguments)) {
    terminate(task, "it did not make a call for erim-run");
    return -ESRCH;
  }
  long result = registers_of(task).rax;
  block_signals(task, mask);
  set_registers(task, saved);
  return result;
}

int open_file_of(const struct task *task, const char *name, int flags) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/%s", task->id, name);
  return open(path, flags | O_CLOEXEC);
}
