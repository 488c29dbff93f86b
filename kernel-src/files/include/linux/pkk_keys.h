/* SPDX-License-Identifier: GPL-2.0 */
/* Write protection for kernel data with PKK's spare keys. Needs CONFIG_PKK_SPARE_KEYS. */
#ifndef _LINUX_PKK_KEYS_H
#define _LINUX_PKK_KEYS_H

#include <linux/compiler.h>
#include <linux/types.h>

int pkk_key_alloc(void);
void pkk_key_free(int key);
int __must_check pkk_key_protect(int key, void *start, size_t size);
int __must_check pkk_key_unprotect(void *start, size_t size);
void pkk_key_write(int key, void *dst, const void *src, size_t size);

#endif /* _LINUX_PKK_KEYS_H */
