// SPDX-License-Identifier: MIT
// What the file's instructions point at, and so has to stay where it is.
#ifndef ERIM_REFERENCES_H
#define ERIM_REFERENCES_H

#include "listing.h"

// Call it for each file, before any change.
void collect_references(const struct elf_file *file);

// Whether a branch leads, or a pointer points, to one of these bytes.
bool is_entered(uint64_t start, uint64_t size);
// Whether a jump table or the unwinder may lead anywhere in it.
bool has_unknown_entries(struct range function);
bool holds_data(struct range function);

#endif
