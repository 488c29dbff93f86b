// SPDX-License-Identifier: MIT
#include "lineage.h"

#include "tracee.h"

#include <sched.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static void adopt(const struct task *parent, pid_t id,
                  const struct user_regs_struct *call) {
  siginfo_t unused;
  // It may have come and gone already.
  if (id <= 0 ||
      waitid(P_PID, id, &unused, WEXITED | WNOHANG | WNOWAIT | __WALL))
    return;
  struct task *child = task_with(id);
  if (child->space || !parent->space)
    return;
  uint64_t flags = (int)call->orig_rax == SYS_clone   ? call->rdi
                   : (int)call->orig_rax == SYS_vfork ? CLONE_VM
                                                      : 0;
  child->held_signals = parent->held_signals;
  if (flags & CLONE_THREAD)
    child->process = parent->process;
  join(child, flags & CLONE_VM ? parent->space : NULL);
  if (child->space == parent->space)
    return;
  child->space->call_site = parent->space->call_site;
  child->space->is_untrusted = parent->space->is_untrusted;
  for (size_t i = 0; i < parent->space->deferred.count; i++)
    include(&child->space->deferred, parent->space->deferred.all[i]);
}

void note_birth(struct task *parent) {
  unsigned long id;
  siginfo_t stop;
  struct user_regs_struct call = registers_of(parent);
  // If it has been killed since, the message is that of its exit.
  if (!ptrace(PTRACE_GETEVENTMSG, parent->id, 0, &id) &&
      !ptrace(PTRACE_GETSIGINFO, parent->id, 0, &stop) &&
      stop.si_code == parent->status >> 8)
    adopt(parent, id, &call);
}

struct task *note_exec(struct task *leader) {
  unsigned long former = leader->id;
  ptrace(PTRACE_GETEVENTMSG, leader->id, 0, &former);
  struct task *before = task_with(former);
  before->state = leader->state = GONE;
  struct task *task = task_with(leader->id);
  join(task, NULL);
  task->space->is_untrusted =
      !before->space || is_locked(before) || before->space->is_untrusted;
  task->held_signals = before->held_signals;
  return task;
}

void kill_sharers(const struct task *task) {
  for (struct task *each = tasks; each; each = each->next)
    if (each->space == task->space && each->process != task->process &&
        each->state < ENDING)
      kill(each->id, SIGKILL);
}

void note_exit(struct task *task) {
  struct user_regs_struct call = registers_of(task);
  int number = call.orig_rax;
  // It may have been killed before it could report a birth.
  if (number == SYS_clone || number == SYS_fork || number == SYS_vfork)
    adopt(task, call.rax, &call);
  if (task->space && task->space->holder == task)
    kill_sharers(task);
  // The kernel is about to follow pointers that untrusted code gave it, to the
  // thread's id and its futexes.
  if (is_locked(task))
    shut_domains(task);
  ptrace(PTRACE_CONT, task->id, 0, 0);
  task->state = ENDING;
}
