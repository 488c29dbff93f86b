/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks of kR^X in code that is not x86's own. */
#ifndef _LINUX_KRX_H
#define _LINUX_KRX_H

#include <linux/types.h>

struct load_info;
struct module;

#ifdef CONFIG_KRX
#include <asm/krx.h>

/* For whatever execmem_alloc() gives. They leave data alone. */
int krx_hide_code(void *start, size_t size);
void krx_erase_code(void *start);

bool krx_is_code_table(const char *section);
#else
static inline int krx_hide_code(void *start, size_t size) { return 0; }
static inline void krx_erase_code(void *start) { }
static inline void krx_draw_kernel_keys(void) { }
#endif

#endif /* _LINUX_KRX_H */
