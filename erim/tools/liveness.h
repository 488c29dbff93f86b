// SPDX-License-Identifier: MIT
// Which registers an instruction's replacement may overwrite.
#ifndef ERIM_LIVENESS_H
#define ERIM_LIVENESS_H

#include "listing.h"

// Whether the straight code after an instruction overwrites these unread.
bool is_register_dead(const struct function *function,
                      const struct instruction *after, ZydisRegister whole);
bool are_flags_dead(const struct function *function,
                    const struct instruction *after);
bool uses_register(const struct instruction *one, ZydisRegister whole);
ZydisRegister whole_of(ZydisRegister part);

#endif
