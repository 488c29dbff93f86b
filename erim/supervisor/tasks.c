// SPDX-License-Identifier: MIT
#include "tasks.h"

#include "../tools/elf_file.h"
#include "lineage.h"

#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

struct task *tasks;

struct task *task_with(pid_t id) {
  struct task *task = tasks;
  while (task && (task->id != id || task->state == GONE))
    task = task->next;
  if (task)
    return task;
  task = resized(NULL, sizeof *task);
  *task = (struct task){.next = tasks, .id = id, .process = id};
  return tasks = task;
}

void join(struct task *task, struct space *space) {
  if (!space)
    *(space = resized(NULL, sizeof *space)) = (struct space){0};
  space->users++;
  task->space = space;
}

static void leave(struct task *task) {
  struct space *space = task->space;
  if (!space)
    return;
  if (space->holder == task)
    space->holder = NULL;
  if (!--space->users) {
    free(space->deferred.all);
    free(space);
  }
}

void sweep(void) {
  for (struct task **link = &tasks, *task; (task = *link);) {
    if (task->state != GONE) {
      link = &task->next;
      continue;
    }
    *link = task->next;
    leave(task);
    free(task);
  }
}

void wait_for_any(void) {
  static uint64_t turns;
  int status;
  pid_t id = waitpid(-1, &status, __WALL);
  if (id < 0 && errno == ECHILD)
    exit(0);
  if (id < 0)
    err(FAILED, "cannot wait");
  struct task *task = task_with(id);
  int event = status >> 16;
  if (event == PTRACE_EVENT_EXEC)
    task = note_exec(task);
  task->status = status;
  task->turn = ++turns;
  task->state = WIFSTOPPED(status) ? STOPPED : GONE;
  if (event == PTRACE_EVENT_EXIT)
    note_exit(task);
  else if (event == PTRACE_EVENT_CLONE || event == PTRACE_EVENT_FORK ||
           event == PTRACE_EVENT_VFORK)
    note_birth(task);
  if (task->state == STOPPED)
    task->state = WAITING;
}

bool wait_for(struct task *task) {
  while (task->state == RUNNING)
    wait_for_any();
  if (task->state == WAITING)
    task->state = STOPPED;
  return task->state == STOPPED;
}

void stop_others(struct task *task) {
  for (struct task *each = tasks; each; each = each->next)
    if (each->space == task->space && each->state == RUNNING)
      ptrace(PTRACE_INTERRUPT, each->id, 0, 0);
  for (struct task *each = tasks; each; each = each->next)
    while (each->space == task->space && each->state == RUNNING)
      wait_for_any();
}

void resume(struct task *task, int request, int signal) {
  if (task->state != STOPPED)
    return;
  // It fails only for a task that was killed, whose end is reported next.
  ptrace(request, task->id, 0, signal);
  task->state = RUNNING;
}

void tell(const struct task *task, const char *format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  warnx("process %d: %s", task->process, text);
}

void terminate(struct task *task, const char *reason) {
  if (task->state < ENDING)
    tell(task, "killed: %s", reason);
  for (struct task *each = tasks; each; each = each->next)
    if (each->space == task->space && each->state < ENDING) {
      kill(each->id, SIGKILL);
      each->state = RUNNING;
    }
}
