// SPDX-License-Identifier: MIT
#include "tracer.h"

#include "calls.h"
#include "signals.h"
#include "tracee.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

int attach(pid_t process) {
  long events = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD |
                PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                PTRACE_O_TRACEVFORKDONE | PTRACE_O_TRACEEXEC |
                PTRACE_O_TRACEEXIT | PTRACE_O_EXITKILL;
  join(task_with(process), NULL);
  return ptrace(PTRACE_SEIZE, process, 0, events) ? errno : 0;
}

static void at_call_stop(struct task *task) {
  task->is_in_call = is_entering_call(task);
  if (task->is_in_call || !task->after_call)
    return;
  task->after_call(task, &task->call);
  task->after_call = NULL;
  if (task->space->holder == task)
    task->space->holder = NULL;
}

static void handle_stop(struct task *task) {
  int event = task->status >> 16, signal = WSTOPSIG(task->status), passed = 0;
  task->state = STOPPED;
  if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
    ptrace(PTRACE_LISTEN, task->id, 0, 0);
    task->state = PARKED;
    return;
  }
  if (event == PTRACE_EVENT_SECCOMP)
    before_call(task);
  else if (signal == CALL_STOP)
    at_call_stop(task);
  else if (!event)
    passed = before_signal(task, signal);

  if (task->state != STOPPED)
    return;
  if (!passed)
    release_signals(task);
  bool watches_calls = task->after_call || task->held_signals;
  task->is_in_call &= watches_calls;
  resume(task, watches_calls ? PTRACE_SYSCALL : PTRACE_CONT, passed);
  if (event == PTRACE_EVENT_VFORK)
    task->state = PARKED;
}

// The one that has waited longest, or a busy one could starve the others.
static struct task *next_to_handle(void) {
  struct task *next = NULL;
  for (struct task *each = tasks; each; each = each->next) {
    if (each->state != WAITING || !each->space)
      continue;
    const struct task *holder = each->space->holder;
    bool may_go = !holder || holder == each || holder->state >= ENDING;
    if (may_go && (!next || each->turn < next->turn))
      next = each;
  }
  return next;
}

// One whose parent ended without a word would stay stopped for ever.
static bool has_adopted_tasks(void) {
  for (struct task *each = tasks; each; each = each->next)
    if (each->space)
      return true;
  return false;
}

void trace(void) {
  while (has_adopted_tasks()) {
    struct task *task = next_to_handle();
    if (task) {
      handle_stop(task);
    } else {
      poll_for_release();
      wait_for_any();
    }
    sweep();
  }
  exit(0);
}
