// SPDX-License-Identifier: MIT
// The lines of an assembly file.
#ifndef ERIM_ASSEMBLY_H
#define ERIM_ASSEMBLY_H

#include <stdbool.h>
#include <stdio.h>

struct line {
  char *text;
  // It stands for one whole instruction, and is assembled once.
  bool is_instruction;
  // What takes its place, or NULL.
  char *respelt;
};

struct assembly {
  struct line *lines;
  size_t count;
};

struct assembly read_assembly(FILE *in);

#endif
