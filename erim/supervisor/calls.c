// SPDX-License-Identifier: MIT
#include "calls.h"

#include "../src/lock.h"
#include "code.h"
#include "lineage.h"
#include "mapping_calls.h"
#include "options.h"
#include "steering.h"

#include <erim.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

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
  registers now = registers_of(task);
  long descriptor = now.rax;
  if (!now.cs) {
    kill_sharers(task);
  } else if (descriptor >= 0 && may_be_memory(task, descriptor)) {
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

static void before_call_when_locked(struct task *task, const registers *call) {
  int number = call->orig_rax;
  if (number == SYS_rt_sigreturn)
    task->after_call = after_sigreturn;
  else if (number == SYS_pkey_alloc || number == SYS_pkey_free ||
           (number == SYS_personality && call->rdi & READ_IMPLIES_EXEC &&
            (uint32_t)call->rdi != UINT32_MAX))
    skip(task, -EPERM);
  else
    before_mapping_call(task, call);
}

static bool is_reserved(const struct task *task, unsigned number) {
  unsigned owners = number < KNOWN_CALLS ? options.owners[number] : 0;
  return owners && (task->space->is_untrusted ||
                    (is_locked(task) && !(open_domains(task) & owners)));
}

// They are off already.
static bool only_turns_dumps_off(const struct task *task,
                                 const registers *call) {
  return !(int)call->rdi && !call->r10 &&
         erim_is_outside((void *)call->rdx, 8) &&
         !ptrace(PTRACE_PEEKDATA, task->id, call->rdx, 0);
}

void before_call(struct task *task) {
  task->call = registers_of(task);
  const registers *call = &task->call;
  int number = call->orig_rax;
  // An ordinary user's tracer would lose sight of it.
  bool hides = number == SYS_prctl && (int)call->rdi == PR_SET_DUMPABLE &&
               !call->rsi && geteuid();
  if (is_reserved(task, number) || hides)
    skip(task, -EPERM);
  else if (number == SYS_prlimit64 && (int)call->rsi == RLIMIT_CORE &&
           call->rdx)
    skip(task, only_turns_dumps_off(task, call) ? 0 : -EPERM);
  else if (number == SYS_open || number == SYS_creat || number == SYS_openat ||
           number == SYS_openat2)
    run_alone(task, after_open);
  else if (number == SYS_prctl && (int)call->rdi == PR_ERIM_LOCK)
    run_instead(task, instead_of_lock);
  else if (is_locked(task))
    before_call_when_locked(task, call);
}
