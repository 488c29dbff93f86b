// SPDX-License-Identifier: MIT
// Other assembly for a line whose instruction holds or starts a sequence.
#ifndef ERIM_RESPELL_H
#define ERIM_RESPELL_H

#include "object_file.h"

// `start` is the place of the line's instruction. Returns one line, to be
// freed, or NULL if no rule fits.
char *respell(const char *line, const struct object *object, struct place start,
              size_t sequence);

#endif
