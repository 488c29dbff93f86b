// SPDX-License-Identifier: MIT
// Follows the kernel's calls, to say in which of them the counts arise.
#pragma once

#include <stdio.h>

#include "qemu-plugin-api.h"

struct counts {
  uint64_t instructions, wrpkrus;
};

// From now on, charges the growth of *running to the code that runs.
void stacks_start(const struct counts *running, FILE *log);
void stacks_instrument(struct block *block);
// Appends "INSTRUCTIONS WRPKRU BLOCK CALL..." for all that ran since the last
// time, and then a line "-". The calls are in hexadecimal, innermost first.
// User code is block 0.
void stacks_write(void);
