/* SPDX-License-Identifier: GPL-2.0 */
/* Keys, PKRU values and stack layout of PKK, for C and assembly alike. */
#ifndef _ASM_X86_PKK_TYPES_H
#define _ASM_X86_PKK_TYPES_H

#define PKK_KEY_DATA		0
#define PKK_KEY_CODE		1
#define PKK_KEY_SHADOW		2
#define PKK_KEY_TABLES		3	/* rules out the spare keys */
#define PKK_KEY_FIRST_SPARE	3
#define PKK_KEY_USER		8

/* The halves of PKRU. A set bit takes a right away. */
#define PKK_KERNEL_KEYS		0x0000ffff
#define PKK_USER_KEYS		0xffff0000

/*
 * Every value that the low half of PKRU can have. In the kernel, data is open,
 * code is shut and the shadow stack is read-only. The spare keys are read-only
 * where they are offered, and else shut. Makefile.plugin repeats PKK_LOW_KERNEL
 * for the compiler.
 */
#define PKK_LOW_USER		0xffff
#ifdef CONFIG_PKK_SPARE_KEYS
#define PKK_LOW_KERNEL		0xaaac
#define PKK_LOW_READ_CODE	0xaaa8
#define PKK_LOW_WRITE_SHADOW	0xaa8c
#define PKK_LOW_WRITE_SPARE(key) (PKK_LOW_KERNEL ^ (2 << (2 * (key))))
#else
#define PKK_LOW_KERNEL		0xffec
#define PKK_LOW_READ_CODE	0xffe8
#define PKK_LOW_WRITE_SHADOW	0xffcc
#define PKK_LOW_TABLES		0xff2c
#endif

/* Outside the user copy routines the kernel shuts all user keys: our SMAP. */
#define PKK_PKRU_KERNEL		(PKK_USER_KEYS | PKK_LOW_KERNEL)
#define PKK_PKRU_WRITE_SHADOW	(PKK_USER_KEYS | PKK_LOW_WRITE_SHADOW)

/* A new program can reach its default key and no other. */
#define PKK_PKRU_NEW_PROGRAM	(0x55540000 | PKK_LOW_USER)

/* Bytes from a stack word to its shadow. Without shadows, the word itself. */
#ifdef CONFIG_PKK_SHADOW_STACK
#define PKK_SHADOW_OFFSET	CONFIG_PKK_SHADOW_OFFSET
#define PKK_SHADOW_PLANES	CONFIG_PKK_SHADOW_PLANES
#else
#define PKK_SHADOW_OFFSET	0
#define PKK_SHADOW_PLANES	1
#endif

/* Further shadows follow the first, a task's stack apart. Assembly uses none. */
#define PKK_PLANE_OFFSET(plane)	(PKK_SHADOW_OFFSET + (plane) * (PKK_SHADOW_OFFSET - 4096))
#define PKK_LAST_PLANE_OFFSET	PKK_PLANE_OFFSET(PKK_SHADOW_PLANES - 1)

/*
 * Gates without a stack of their own use this entry of the TSS. It points into
 * the entry stack, below what the ways out keep there, and an NMI, #DB or #MC
 * lowers it by a step.
 */
#define PKK_IST_INDEX		5
#define PKK_IST_DEPTH		1024
#define PKK_IST_STEP		512

/* Each task has a seat: its address, and its stack pointer while it sleeps. */
#define PKK_SEATS		(1 << 22)
#define PKK_SEAT_SHIFT		4

#if defined(CONFIG_PKK_INLINE_THRESHOLD) && CONFIG_PKK_INLINE_THRESHOLD > 0
#define PKK_STACK_ORDER		1
#else
#define PKK_STACK_ORDER		0
#endif

#endif /* _ASM_X86_PKK_TYPES_H */
