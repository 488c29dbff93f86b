/* SPDX-License-Identifier: GPL-2.0 */
/*
 * In the kernel, PKRU holds the kernel's rights. The user's value waits just
 * above the task's pt_regs, or in that word's shadow, and read_pkru() and
 * write_pkru() work on it there.
 */
#ifndef _ASM_X86_PKK_PKRU_H
#define _ASM_X86_PKK_PKRU_H

#include <linux/stringify.h>
#include <linux/types.h>
#include <asm/current.h>
#include <asm/pkk_types.h>

/* PKK_WRPKRU for extended inline assembly. It takes the labels 8 and 9. */
#define PKK_ASM_WRPKRU(low)							\
	"xorl %%ecx, %%ecx\n\t"							\
	"wrpkru\n\t"								\
	"movq %%cs, %%rcx\n\t"							\
	"testb $3, %%cl\n\t"							\
	"je 9f\n"								\
	"8: ud2\n"								\
	"9: cmpw $" __stringify(low) ", %%ax\n\t"				\
	"jne 8b\n\t"

#define PKK_ASM_RDPKRU		"xorl %%ecx, %%ecx\n\trdpkru\n\t"
#define PKK_ASM_SET_LOW(low)	"movw $" __stringify(low) ", %%ax\n\t" PKK_ASM_WRPKRU(low)

/* The C twin of PKK_WRPKRU. @low is a constant, and the low half of @pkru. */
static __always_inline void pkk_wrpkru(u32 pkru, const u16 low)
{
	u32 ecx = 0;

	asm volatile("wrpkru\n\t"
		     "movq %%cs, %%rcx\n\t"
		     "testb $3, %%cl\n\t"
		     "je 2f\n"
		     "1: ud2\n"
		     "2: cmpw %[low], %%ax\n\t"
		     "jne 1b"
		     : "+c" (ecx)
		     : "a" (pkru), "d" (0), [low] "i" (low)
		     : "memory");
}

static __always_inline u32 pkk_rdpkru(void)
{
	u32 pkru;

	asm volatile("rdpkru" : "=a" (pkru) : "c" (0) : "rdx");
	return pkru;
}

static __always_inline void pkk_set_user_keys(u32 pkru)
{
	pkk_wrpkru((pkru & PKK_USER_KEYS) | PKK_LOW_KERNEL, PKK_LOW_KERNEL);
}

/*
 * Returns what pkk_set_user_keys() takes to shut the shadow again. No call may
 * come between the two, because compiled code expects to find it shut.
 */
static __always_inline u32 pkk_open_shadow(void)
{
	u32 user_keys = pkk_rdpkru() & PKK_USER_KEYS;

	pkk_wrpkru(user_keys | PKK_LOW_WRITE_SHADOW, PKK_LOW_WRITE_SHADOW);
	return user_keys;
}

/* Stores to what may be a shadow stack. */
#define pkk_write_shadow(slot, value)						\
do {										\
	typeof(slot) __slot = (slot);						\
	typeof(*__slot) __value = (value);					\
										\
	if (IS_ENABLED(CONFIG_PKK_SHADOW_STACK)) {				\
		u32 __user_keys = pkk_open_shadow();				\
										\
		*__slot = __value;						\
		pkk_set_user_keys(__user_keys);					\
	} else {								\
		*__slot = __value;						\
	}									\
} while (0)

static __always_inline u32 *pkk_user_pkru_slot(unsigned long top_of_stack)
{
	return (u32 *)(top_of_stack + PKK_SHADOW_OFFSET);
}

static __always_inline u32 *pkk_current_pkru_slot(void)
{
	return pkk_user_pkru_slot(this_cpu_read_stable(pcpu_hot.top_of_stack));
}

/* Whatever was saved, user mode gets the kernel's keys shut. */
static __always_inline u32 pkk_read_user_pkru(void)
{
	return *pkk_current_pkru_slot() | PKK_LOW_USER;
}

void pkk_write_user_pkru(u32 pkru);

#endif /* _ASM_X86_PKK_PKRU_H */
