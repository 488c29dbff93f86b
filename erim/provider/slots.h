// SPDX-License-Identifier: MIT
// Hands out the vault's slots. The vault does not trust this.
#ifndef ERIM_SLOTS_H
#define ERIM_SLOTS_H

#include <stdbool.h>

// Fails if all are in use.
bool reserve_slot(unsigned *slot);
// Erases its key too.
void return_slot(unsigned slot);

#endif
