/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks of kR^X in x86's code. */
#ifndef _ASM_X86_KRX_H
#define _ASM_X86_KRX_H

#include <linux/elf.h>
#include <linux/krx_read.h>
#include <linux/krx_write.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/string.h>

struct pt_regs;

/* Readable memory ends in the page of krx_limit, at _krx_edata. Code's tables end at _krx_ecode. */
extern char krx_limit[], _krx_edata[], _krx_ecode[];
extern unsigned long __start_krx_keys[], __stop_krx_keys[];

int krx_relocate_code(void *code, void *origin, size_t size);

#ifdef CONFIG_KRX
void krx_reserve_image(void);
void krx_protect_image(void);
void krx_draw_module_keys(const Elf_Ehdr *header, const Elf_Shdr *sections);

/* Inline, since no function that is to return may be running as its key changes. */
static __always_inline void krx_draw_keys(unsigned long *key, unsigned long *end)
{
	for (; key < end; key++)
		krx_store(*key, get_random_long());
}

#define krx_draw_kernel_keys()	krx_draw_keys(__start_krx_keys, __stop_krx_keys)
#else
static inline void krx_reserve_image(void) { }
static inline void krx_protect_image(void) { }
static inline void krx_draw_module_keys(const Elf_Ehdr *header, const Elf_Shdr *sections) { }
#endif

/* For a trap in the kernel. Each panics, or says whether the code may go on. */
#ifdef CONFIG_KRX_RANGE_CHECKS
bool krx_handle_failed_compare(struct pt_regs *regs);
#else
static inline bool krx_handle_failed_compare(struct pt_regs *regs) { return false; }
#endif

#ifdef CONFIG_KRX_SHUFFLE
void krx_refuse_stray_trap(struct pt_regs *regs);
#else
static inline void krx_refuse_stray_trap(struct pt_regs *regs) { }
#endif

#ifdef CONFIG_KRX_MPX
bool krx_handle_failed_bndcu(struct pt_regs *regs);
void krx_enable_mpx(void);
#else
static inline bool krx_handle_failed_bndcu(struct pt_regs *regs) { return false; }
static inline void krx_enable_mpx(void) { }
#endif

#endif /* _ASM_X86_KRX_H */
