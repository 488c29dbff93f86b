// SPDX-License-Identifier: MIT
#include "calls.h"

#include "../src/lock.h"
#include "../tools/elf_file.h"
#include "code.h"
#include "options.h"
#include "tracee.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct user_regs_struct registers;
typedef void sequel(struct task *task, const registers *call);

static void skip(struct task *task, long result) {
  registers call = task->call;
  call.orig_rax = -1;
  call.rax = result;
  set_registers(task, call);
}

// No other thread can use what the call does before the sequel has seen it.
static void run_alone(struct task *task, sequel *after) {
  stop_others(task);
  task->space->holder = task;
  task->after_call = after;
}

static void run_instead(struct task *task, sequel *after) {
  skip(task, 0);
  task->after_call = after;
}

// /proc/ID/mem is known by its mode, since a bind mount changes its name.
static bool may_be_memory(const struct task *task, long descriptor) {
  char name[32];
  struct statfs system;
  struct stat file;
  snprintf(name, sizeof name, "fd/%ld", descriptor);
  int own = open_file_of(task, name, O_PATH);
  if (own < 0) {
    tell(task, "cannot see what it opened: %m");
    return true;
  }
  bool may = !fstatfs(own, &system) && system.f_type == PROC_SUPER_MAGIC &&
             !fstat(own, &file) && file.st_mode == (S_IFREG | 0600);
  close(own);
  return may;
}

static void after_open(struct task *task, const registers *call) {
  (void)call;
  long descriptor = registers_of(task).rax;
  if (descriptor >= 0 && may_be_memory(task, descriptor)) {
    INJECT(task, SYS_close, descriptor);
    set_result(task, -EACCES);
  }
}

static void after_sigreturn(struct task *task, const registers *call) {
  (void)call;
  if (open_domains(task))
    terminate(task, "it returned from a signal into a domain");
}

static void instead_of_lock(struct task *task, const registers *call) {
  (void)call;
  set_result(task, lock(task));
}

static void after_mremap(struct task *task, const registers *call) {
  (void)task, (void)call;
}

// Moved code would have new seams.
static void before_mremap(struct task *task, const registers *call) {
  struct memory memory;
  struct span old = pages_of(call->rdi, call->rsi ?: 1);
  int result = open_memory(task, &memory);
  if (result || has_code(&memory, old) || touches(&task->space->deferred, old))
    skip(task, result ?: -EPERM);
  else
    run_alone(task, after_mremap);
  close_memory(&memory);
}

static int make_code(struct task *task, struct span span, int rights) {
  if (!options.on_demand)
    return admit(task, span, rights);
  int result = INJECT(task, SYS_mprotect, span.start, size_of(span), PROT_READ);
  if (!result)
    include(&task->space->deferred, span);
  return result;
}

static void after_mmap(struct task *task, const registers *call) {
  registers now = registers_of(task);
  now.rdx = call->rdx;
  struct span span = pages_of(now.rax, call->rsi);
  int result = (long)now.rax < 0 ? 0 : make_code(task, span, call->rdx);
  if (result) {
    INJECT(task, SYS_munmap, span.start, size_of(span));
    now.rax = result;
  }
  set_registers(task, now);
}

static void before_mmap(struct task *task, registers call) {
  if (call.rdx & PROT_WRITE || (call.r10 & MAP_TYPE) != MAP_PRIVATE) {
    skip(task, -EACCES);
  } else if (!(call.r10 & MAP_ANONYMOUS)) { // Zeros are safe beside anything.
    call.rdx = PROT_READ;
    set_registers(task, call);
    run_alone(task, after_mmap);
  }
}

static void instead_of_mprotect(struct task *task, const registers *call) {
  set_result(task, make_code(task, pages_of(call->rdi, call->rsi), call->rdx));
}

static void before_mprotect(struct task *task, const registers *call) {
  struct span span = pages_of(call->rdi, call->rsi);
  bool has_key = (int)call->orig_rax == SYS_pkey_mprotect && (int)call->r10 > 0;
  if (call->rdx & ~(PROT_READ | PROT_EXEC) || has_key)
    skip(task, -EACCES);
  else if (call->rdi % PAGE)
    skip(task, -EINVAL);
  else if (span.end <= span.start)
    skip(task, call->rsi ? -ENOMEM : 0);
  else
    run_instead(task, instead_of_mprotect);
}

static void before_call_when_locked(struct task *task, const registers *call) {
  int number = call->orig_rax;
  bool protects = number == SYS_mprotect || number == SYS_pkey_mprotect;
  if (protects || number == SYS_munmap ||
      (number == SYS_mmap && call->r10 & MAP_FIXED))
    exclude(&task->space->deferred, pages_of(call->rdi, call->rsi));

  if (protects && call->rdx & PROT_EXEC)
    before_mprotect(task, call);
  else if (number == SYS_mmap && call->rdx & PROT_EXEC)
    before_mmap(task, *call);
  else if (number == SYS_mremap)
    before_mremap(task, call);
  else if (number == SYS_rt_sigreturn)
    task->after_call = after_sigreturn;
  else if (number == SYS_pkey_alloc || number == SYS_pkey_free ||
           (number == SYS_personality && call->rdi & READ_IMPLIES_EXEC &&
            (uint32_t)call->rdi != UINT32_MAX))
    skip(task, -EPERM);
}

static bool is_reserved(const struct task *task, unsigned number) {
  unsigned owners = number < KNOWN_CALLS ? options.owners[number] : 0;
  return owners && (task->space->is_untrusted ||
                    (is_locked(task) && !(open_domains(task) & owners)));
}

void before_call(struct task *task) {
  task->call = registers_of(task);
  const registers *call = &task->call;
  int number = call->orig_rax;
  bool sets_core_limit =
      number == SYS_prlimit64 && (int)call->rsi == RLIMIT_CORE && call->rdx;
  if (is_reserved(task, number) || sets_core_limit)
    skip(task, -EPERM);
  else if (number == SYS_open || number == SYS_creat || number == SYS_openat ||
           number == SYS_openat2)
    run_alone(task, after_open);
  else if (number == SYS_prctl && (int)call->rdi == PR_ERIM_LOCK)
    run_instead(task, instead_of_lock);
  else if (is_locked(task))
    before_call_when_locked(task, call);
}
