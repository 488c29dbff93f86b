// SPDX-License-Identifier: MIT
// mmap and its kin, in a locked process.
#ifndef ERIM_MAPPING_CALLS_H
#define ERIM_MAPPING_CALLS_H

#include "steering.h"

// It leaves other calls alone.
void before_mapping_call(struct task *task, const registers *call);

#endif
