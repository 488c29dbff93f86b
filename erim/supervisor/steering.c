// SPDX-License-Identifier: MIT
#include "steering.h"

void skip(struct task *task, long result) {
  registers call = task->call;
  call.orig_rax = -1;
  call.rax = result;
  set_registers(task, call);
}

void run_alone(struct task *task, sequel *after) {
  stop_others(task);
  task->space->holder = task;
  task->after_call = after;
}

void run_instead(struct task *task, sequel *after) {
  skip(task, 0);
  task->after_call = after;
}
