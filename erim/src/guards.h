// SPDX-License-Identifier: MIT
// The bytes that make a program's own wrpkru or xrstor safe.
#ifndef ERIM_GUARDS_H
#define ERIM_GUARDS_H

#include <stdint.h>

// bt $9, %eax; jnc 1f; ud2; 1:
static const uint8_t XRSTOR_GUARD[] = {0x0f, 0xba, 0xe0, 0x09,
                                       0x73, 0x02, 0x0f, 0x0b};

// Keeps the domains shut, and leaves the other keys to the program:
// 1: or $0x55a00000, %eax; wrpkru; not %eax; test $0x55a00000, %eax; jne 1b
// It is volatile so that no compiler makes it an immediate, and so code.
static const volatile uint8_t GUARDED_WRPKRU[] = {
    0x0d, 0x00, 0x00, 0xa0, 0x55, 0x0f, 0x01, 0xef, 0xf7,
    0xd0, 0xa9, 0x00, 0x00, 0xa0, 0x55, 0x75, 0xef};
enum { WRPKRU_IN_GUARD = 5 };

#endif
