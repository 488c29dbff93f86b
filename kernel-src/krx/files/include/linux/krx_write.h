/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The way in which the kernel writes code and its tables while their pages are
 * writable. A segment's limit stops writes as well as reads.
 */
#ifndef _LINUX_KRX_WRITE_H
#define _LINUX_KRX_WRITE_H

#include <linux/types.h>

#ifdef CONFIG_KRX_SEGMENTS

/* Modules do not get these. */
void krx_write_code(void *to, const void *from, size_t size);
void krx_clear_code(void *start, size_t size);

#define krx_store(object, value)					\
do {									\
	typeof(object) __stored = (value);				\
									\
	krx_write_code(&(object), &__stored, sizeof(__stored));		\
} while (0)

#else /* CONFIG_KRX_SEGMENTS */

#define krx_write_code			memcpy
#define krx_clear_code(start, size)	memset(start, 0, size)
#define krx_store(object, value)	((object) = (value))

#endif /* CONFIG_KRX_SEGMENTS */
#endif /* _LINUX_KRX_WRITE_H */
