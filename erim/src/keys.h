// SPDX-License-Identifier: MIT
#ifndef ERIM_KEYS_H
#define ERIM_KEYS_H

// Allocates this very key, closed, and leaves the thread outside all domains.
// Returns as erim_create() does.
__attribute__((visibility("hidden"))) int erim_take_key(int key);

#endif
