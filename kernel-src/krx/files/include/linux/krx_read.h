/* SPDX-License-Identifier: GPL-2.0 */
/* The way in which the kernel reads its own code, and the tables that lie with it. */
#ifndef _LINUX_KRX_READ_H
#define _LINUX_KRX_READ_H

#include <linux/types.h>

#ifdef CONFIG_KRX

/* Room for any instruction. */
#define KRX_PEEK_SIZE	16

/* Returns the number of bytes that it could not read. Modules do not get it. */
size_t krx_read_code(void *to, const void *from, size_t size);

int krx_code_memcmp(const void *code, const void *data, size_t size);
long krx_copy_code_nofault(void *to, const void *from, size_t size);

static inline void *__krx_peek(void *copy, const void *code)
{
	krx_read_code(copy, code, KRX_PEEK_SIZE);
	return copy;
}

/* A copy of the instruction there, which lasts to the end of the block. */
#define krx_peek(code)	__krx_peek((u8 [KRX_PEEK_SIZE]) {}, (const void *)(code))

#define krx_load(object)						\
({									\
	__typeof_unqual__(object) __copy;				\
									\
	krx_read_code(&__copy, &(object), sizeof(__copy));		\
	__copy;								\
})

#else /* CONFIG_KRX */

#define krx_read_code		memcpy
#define krx_code_memcmp		memcmp
#define krx_copy_code_nofault	copy_from_kernel_nofault
#define krx_peek(code)		((void *)(code))
#define krx_load(object)	(object)

#endif /* CONFIG_KRX */
#endif /* _LINUX_KRX_READ_H */
