// SPDX-License-Identifier: MIT
// What a task's birth, exec and end mean for its space. Each is noted as soon
// as it is reported, before the space can change.
#ifndef ERIM_LINEAGE_H
#define ERIM_LINEAGE_H

#include "tasks.h"

void note_birth(struct task *parent);
// The thread takes its leader's id, and has new memory. Returns its record.
struct task *note_exec(struct task *leader);
void note_exit(struct task *task);

// For a task that was killed before the tracer could check what it had done.
// Its own threads end with it, but other processes may share its memory.
void kill_sharers(const struct task *task);

#endif
