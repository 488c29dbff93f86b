// SPDX-License-Identifier: MIT
// The traced threads, and which of them are running.
#ifndef ERIM_TASKS_H
#define ERIM_TASKS_H

#include "ranges.h"

#include <sys/types.h>
#include <sys/user.h>

// The exit status when the kernel will not do what erim-run needs.
enum { FAILED = 3 };

// What the tasks that share their memory have in common.
struct space {
  int users;
  // Once it is locked: a syscall instruction that cannot change.
  uintptr_t call_site;
  // Started by a locked process, so that no domain of its own is trusted.
  bool is_untrusted;
  // While it is in a call, the others stay stopped.
  struct task *holder;
  // Code that is inspected when it first runs, and how often that happened.
  struct ranges deferred;
  unsigned inspections;
};

enum state {
  RUNNING,
  // The stop is in `status`, and has not been dealt with.
  WAITING,
  STOPPED,
  // In the kernel, and sure to stop before it runs another instruction.
  PARKED,
  ENDING,
  GONE,
};

struct task {
  struct task *next;
  pid_t id, process;
  // NULL until its parent has reported it.
  struct space *space;
  enum state state;
  int status;
  // Stops are dealt with in this order.
  uint64_t turn;
  bool is_in_call;
  // Runs when its call returns, with the registers that it was made with.
  void (*after_call)(struct task *, const struct user_regs_struct *);
  struct user_regs_struct call;
  // Blocked by the tracer until it leaves its domain.
  uint64_t held_signals;
  unsigned inspections_seen;
};

extern struct task *tasks;

static inline bool is_locked(const struct task *task) {
  return task->space && task->space->call_site;
}

// Makes a record if there is none.
struct task *task_with(pid_t id);
// Moves it into a space, or with NULL into a new one.
void join(struct task *task, struct space *space);
// Frees the records of tasks that have ended. No pointer to one may be left.
void sweep(void);

// Takes note of the next stop or end of any task.
void wait_for_any(void);
// Returns false if the task ended instead.
bool wait_for(struct task *task);
void stop_others(struct task *task);
void resume(struct task *task, int request, int signal);

__attribute__((format(printf, 2, 3))) void tell(const struct task *task,
                                                const char *format, ...);
// Kills all that share its memory.
void terminate(struct task *task, const char *reason);

#endif
