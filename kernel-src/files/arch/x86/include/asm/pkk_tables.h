/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Access to page tables, whose key is shut. The plugin turns each load and
 * store through a pte_t, pmd_t, pud_t, p4d_t or pgd_t pointer into one of the
 * first two functions. Atomic and bulk accesses call the others by hand.
 */
#ifndef _ASM_X86_PKK_TABLES_H
#define _ASM_X86_PKK_TABLES_H

#ifdef PKK_FINDS_ENTRIES

#include <asm/pkk_pkru.h>

/*
 * A batch is marked in the user's half of PKRU, which interrupts and shadow
 * writes keep. Each mark clears the write-disable bit of a key that stays shut.
 */
#define PKK_PKRU_LEAF_BATCH	(0x7fff0000 | PKK_LOW_TABLES)
#define PKK_PKRU_WALK_BATCH	(0xdfff0000 | PKK_LOW_TABLES)

/*
 * One statement, since compiled code may write the shadow anywhere, which shuts
 * the key. In a batch the key stays open afterwards.
 */
#define PKK_ON_TABLES(access)							\
	PKK_ASM_RDPKRU								\
	"cmpw $" __stringify(PKK_LOW_TABLES) ", %%ax\n\t"			\
	"je 6f\n\t"								\
	PKK_ASM_SET_LOW(PKK_LOW_TABLES)						\
	"6: " access "\n\t"							\
	"cmpl $" __stringify((PKK_USER_KEYS | PKK_LOW_TABLES)) ", %%eax\n\t"	\
	"jne 7f\n\t"								\
	PKK_ASM_SET_LOW(PKK_LOW_KERNEL)						\
	"7:"

#define PKK_TABLES_CLOBBER	"rax", "rcx", "rdx"

/* The inliner is to count it as one access. */
#define pkk_asm(...)		({ asm_inline __volatile__(__VA_ARGS__); })

static __always_inline __used u64 pkk_load_entry(const void *entry)
{
	u64 value;

	pkk_asm(PKK_ON_TABLES("movq %[entry], %[value]")
		: [value] "=r" (value)
		: [entry] "m" (*(const u64 *)entry)
		: PKK_TABLES_CLOBBER);
	return value;
}

static __always_inline __used void pkk_store_entry(void *entry, u64 value)
{
	pkk_asm(PKK_ON_TABLES("movq %[value], %[entry]")
		: [entry] "=m" (*(u64 *)entry)
		: [value] "r" (value)
		: PKK_TABLES_CLOBBER);
}

#define pkk_xchg_entry(at, new)							\
({										\
	typeof(*(at)) __entry = (new);						\
										\
	pkk_asm(PKK_ON_TABLES("xchgq %[value], %[entry]")			\
		: [entry] "+m" (*(u64 *)(at)),					\
		  [value] "+r" (*(u64 *)&__entry)				\
		: : PKK_TABLES_CLOBBER, "memory");				\
	__entry;								\
})

static __always_inline bool pkk_try_cmpxchg_entry(long *entry, long *old, long new)
{
	long expected = *old;

	pkk_asm(PKK_ON_TABLES("xchgq %[old], %%rax\n\t"
			      "lock cmpxchgq %[new], %[entry]\n\t"
			      "xchgq %[old], %%rax")
		: [entry] "+m" (*entry), [old] "+&r" (*old)
		: [new] "r" (new)
		: PKK_TABLES_CLOBBER, "memory");
	return *old == expected;
}

static __always_inline void pkk_set_entry_bit(long bit, unsigned long *entry)
{
	pkk_asm(PKK_ON_TABLES("lock btsq %[bit], %[entry]")
		: [entry] "+m" (*entry)
		: [bit] "Jr" (bit)
		: PKK_TABLES_CLOBBER, "memory");
}

static __always_inline bool pkk_test_and_clear_entry_bit(long bit, unsigned long *entry)
{
	bool was_set;

	pkk_asm(PKK_ON_TABLES("lock btrq %[bit], %[entry]\n\t"
			      "setc %[was_set]")
		: [entry] "+m" (*entry), [was_set] "=r" (was_set)
		: [bit] "Jr" (bit)
		: PKK_TABLES_CLOBBER, "memory");
	return was_set;
}

static __always_inline void pkk_copy_entries(void *to, const void *from, size_t size)
{
	pkk_asm(PKK_ON_TABLES("movq %[count], %%rcx\n\t"
			      "rep movsq")
		: "+&D" (to), "+&S" (from)
		: [count] "ir" (size / sizeof(u64))
		: PKK_TABLES_CLOBBER, "memory");
}

static __always_inline void pkk_clear_entries(void *to, size_t size)
{
	u64 zero = 0;

	pkk_asm(PKK_ON_TABLES("movq %[count], %%rcx\n\t"
			      "xchgq %[zero], %%rax\n\t"
			      "rep stosq\n\t"
			      "xchgq %[zero], %%rax")
		: "+&D" (to), [zero] "+&r" (zero)
		: [count] "ir" (size / sizeof(u64))
		: PKK_TABLES_CLOBBER, "memory");
}

/* Lasts until pkk_end_batch(), or the end of a leaf table's mapping. */
static __always_inline void pkk_begin_leaf_batch(void)
{
	if (pkk_rdpkru() == PKK_PKRU_KERNEL)
		pkk_wrpkru(PKK_PKRU_LEAF_BATCH, PKK_LOW_TABLES);
}

/* Lasts through many leaf tables. */
static __always_inline void pkk_begin_walk_batch(void)
{
	pkk_wrpkru(PKK_PKRU_WALK_BATCH, PKK_LOW_TABLES);
}

static __always_inline void pkk_end_leaf_batch(void)
{
	if (pkk_rdpkru() >> 16 == PKK_PKRU_LEAF_BATCH >> 16)
		pkk_wrpkru(PKK_PKRU_KERNEL, PKK_LOW_KERNEL);
}

static __always_inline void pkk_end_batch(void)
{
	if (pkk_rdpkru() != PKK_PKRU_KERNEL)
		pkk_wrpkru(PKK_PKRU_KERNEL, PKK_LOW_KERNEL);
}

#else /* PKK_FINDS_ENTRIES */

#define pkk_xchg_entry			xchg
#define pkk_try_cmpxchg_entry		try_cmpxchg
#define pkk_set_entry_bit		set_bit
#define pkk_test_and_clear_entry_bit	test_and_clear_bit
#define pkk_copy_entries		memcpy

#endif /* PKK_FINDS_ENTRIES */
#endif /* _ASM_X86_PKK_TABLES_H */
