// SPDX-License-Identifier: MIT
#include "signals.h"

#include "code.h"
#include "lineage.h"
#include "tracee.h"

#include <erim.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <unistd.h>

static uint64_t bit_of(int signal) { return 1UL << (signal - 1); }

static bool has_handler(const struct task *task, int signal) {
  uint64_t caught = -1;
  char line[256];
  FILE *status = fdopen(open_file_of(task, "status", O_RDONLY), "r");
  while (status && fgets(line, sizeof line, status))
    sscanf(line, "SigCgt: %lx", &caught);
  if (status)
    fclose(status);
  return caught & bit_of(signal);
}

// Whether the fault came from code that awaited its inspection, and passed.
static bool admits_on_demand(struct task *task) {
  enum { LONGEST_INSTRUCTION = 15 };
  struct space *space = task->space;
  siginfo_t info = {0};
  ptrace(PTRACE_GETSIGINFO, task->id, 0, &info);
  uintptr_t address = (uintptr_t)info.si_addr;
  if (info.si_code != SEGV_ACCERR ||
      address - registers_of(task).rip >= LONGEST_INSTRUCTION)
    return false;
  struct span page = pages_of(address, 1);
  if (touches(&space->deferred, page)) {
    if (admit(task, page, PROT_READ | PROT_EXEC))
      return false;
    exclude(&space->deferred, page);
    space->inspections++;
  }
  // Another thread may have had the same fault first.
  bool has_changed = task->inspections_seen != space->inspections;
  task->inspections_seen = space->inspections;
  return has_changed;
}

// The kernel opens every key to write the frame, wherever the stack is. So the
// task stops again before its next instruction, and the others wait for that.
static void deliver(struct task *task, int signal, bool is_handled) {
  enum { LARGEST_FRAME = 1 << 16 };
  struct user_regs_struct before = registers_of(task);
  ptrace(PTRACE_INTERRUPT, task->id, 0, 0);
  resume(task, PTRACE_CONT, signal);
  wait_for(task);
  struct user_regs_struct now = registers_of(task);
  if (is_handled && !now.cs)
    kill_sharers(task);
  if (task->state != STOPPED)
    return;
  if (is_handled && now.rsp == before.rsp)
    terminate(task, "a signal's frame did not fit on its stack");
  else if (is_handled && !erim_is_outside((void *)now.rsp, LARGEST_FRAME))
    terminate(task, "a signal's stack lies in a domain");
  else
    task->state = WAITING;
}

int before_signal(struct task *task, int signal) {
  if (!is_locked(task))
    return signal;
  if (signal == SIGSEGV && admits_on_demand(task))
    return 0;
  stop_others(task);
  bool is_handled = has_handler(task, signal);
  if (!is_handled || !open_domains(task)) {
    // Or the frame would keep them blocked.
    release_signals(task);
    deliver(task, signal, is_handled);
    return 0;
  }
  // The kernel queues a blocked signal again. A fault recurs, and is then
  // fatal.
  task->held_signals |= bit_of(signal);
  block_signals(task, blocked_signals(task) | bit_of(signal));
  return signal;
}

void release_signals(struct task *task) {
  if (!task->held_signals || (is_locked(task) && open_domains(task)))
    return;
  block_signals(task, blocked_signals(task) & ~task->held_signals);
  task->held_signals = 0;
}

void poll_for_release(void) {
  enum { MICROSECONDS = 100 };
  bool has_slept = false;
  for (struct task *each = tasks; each; each = each->next) {
    if (!each->held_signals || each->state != RUNNING || each->is_in_call)
      continue;
    if (!has_slept)
      usleep(MICROSECONDS);
    has_slept = true;
    ptrace(PTRACE_INTERRUPT, each->id, 0, 0);
  }
}
