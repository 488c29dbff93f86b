// SPDX-License-Identifier: MIT
// The keys and addresses of the domains. They are constants, so that a gate
// depends on no memory that untrusted code can write.
#ifndef ERIM_LAYOUT_H
#define ERIM_LAYOUT_H

// From outside, the first four can be neither read nor written.
#define ERIM_SECRET_0 0
#define ERIM_SECRET_1 1
#define ERIM_SECRET_2 2
#define ERIM_SECRET_3 3
#define ERIM_READABLE_0 4
#define ERIM_READABLE_1 5
#define ERIM_DOMAINS 6

// IskiOS keeps keys 0-7, and gives ordinary memory key 8.
#define ERIM_KEY(domain) (15 - (domain))
#define ERIM_OUTSIDE_ON_LINUX 0x55a55554
#define ERIM_OUTSIDE_ON_ISKIOS 0x55a4ffff
#ifdef ERIM_ISKIOS
#define ERIM_OUTSIDE ERIM_OUTSIDE_ON_ISKIOS
#else
#define ERIM_OUTSIDE ERIM_OUTSIDE_ON_LINUX
#endif
// These are worked out by the compiler and by the assembler.
#define ERIM_OPENED(outside, domain)                                           \
  ((outside) & ~(0x300000000 >> (32 - 2 * ERIM_KEY(domain))))
#define ERIM_INSIDE(domain) ERIM_OPENED(ERIM_OUTSIDE, domain)

// The rights beside a confined library, and within it. Both keep the domains
// shut. Ordinary memory has the one key below 9 that is open.
#define ERIM_CONFINED_KEY 9
#define ERIM_HOSTING(outside) ((outside) & ~(3 << (2 * ERIM_CONFINED_KEY)))
#define ERIM_CONFINED(outside)                                                 \
  (ERIM_HOSTING(outside) | ((~(outside) & 0x15555) << 1))

// Each has 4 GiB: its root page, its heap, and in the upper half its stacks.
#define ERIM_BASE(domain) (0x200000000000 + (domain) * 0x100000000)
#define ERIM_STACKS_OFFSET 0x80000000
#define ERIM_STACK_SIZE 0x800000
#define ERIM_STACKS 64

#endif
