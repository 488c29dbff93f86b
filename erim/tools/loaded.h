// SPDX-License-Identifier: MIT
// Rewrites a segment of code that is in memory already.
#ifndef ERIM_LOADED_H
#define ERIM_LOADED_H

#include "emit.h"

// What to keep free for the code that stands in, with an empty page each side.
enum { ROOM = 1 << 20, ROOM_WITH_MARGINS = ROOM + 2 * PAGE };

// Yields the places of that size that are near enough for a jump.
#define FOR_EACH_ROOM(at, code)                                                \
  for (uintptr_t at = (code) - ROOM_WITH_MARGINS;                              \
       at > UINT32_MAX && (code) - at < 1 << 30; at -= ROOM_WITH_MARGINS)

// That which a mapping of the file from `offset` holds, whole and unchanged.
const Elf64_Phdr *segment_in(const struct elf_file *file, uint64_t offset,
                             const uint8_t *bytes, size_t size);

// Changes the file's bytes, for a mapping at `start`. If it succeeds, `added`
// has the whole pages that belong at `room`. Free its bytes in either case.
bool rewrite_segment(struct elf_file *file, const Elf64_Phdr *segment,
                     uintptr_t start, uintptr_t room, struct code *added);

#endif
