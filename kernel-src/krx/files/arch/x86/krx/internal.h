/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _X86_KRX_INTERNAL_H
#define _X86_KRX_INTERNAL_H

#undef pr_fmt
#define pr_fmt(fmt) "krx: " fmt

#include <linux/krx.h>

#ifdef CONFIG_KRX_MPX
void krx_require_mpx(void);
#else
static inline void krx_require_mpx(void) { }
#endif

void krx_judge_read(struct pt_regs *regs, unsigned long address);

#endif /* _X86_KRX_INTERNAL_H */
