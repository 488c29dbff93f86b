// SPDX-License-Identifier: MIT
// Takes one sequence out of a file's code.
#ifndef ERIM_PATCH_H
#define ERIM_PATCH_H

#include "emit.h"

// Returns NULL, or why it cannot; the file and `added` are then as they were.
// No rule at all means that another encoding of the same length was enough.
const char *remove_sequence(struct elf_file *file, struct site site,
                            struct code *added, unsigned *rules);

#endif
