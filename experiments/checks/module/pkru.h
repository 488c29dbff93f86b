/* SPDX-License-Identifier: GPL-2.0 */
/* The live PKRU, without the checks and the indirection of the kernel under test. */
#ifndef ISKIOS_PKRU_H
#define ISKIOS_PKRU_H

#include <linux/types.h>

static __always_inline u32 live_pkru(void)
{
	u32 pkru;

	asm volatile("rdpkru" : "=a" (pkru) : "c" (0) : "rdx");
	return pkru;
}

/* Allows any value, but has the ring check: the kernel would hide a page without it. */
static __always_inline void set_live_pkru(u32 pkru)
{
	u32 ecx = 0;

	asm volatile("wrpkru; mov %%cs, %%ecx; test $3, %%cl; je 1f; ud2; 1:"
		     : "+c" (ecx) : "a" (pkru), "d" (0) : "cc", "memory");
}

/* The access-disable and write-disable bits of @key. */
static __always_inline u32 key_bits(unsigned int key)
{
	return 3U << (2 * key);
}

#endif /* ISKIOS_PKRU_H */
