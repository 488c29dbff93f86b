/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks of kR^X in x86's code. */
#ifndef _ASM_X86_KRX_H
#define _ASM_X86_KRX_H

#include <linux/elf.h>
#include <linux/krx_read.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/string.h>

struct pt_regs;

/* Readable memory ends in the page of krx_limit, at _krx_edata. */
extern char krx_limit[], _krx_edata[];
extern u64 __start_krx_keys[], __stop_krx_keys[];

int krx_relocate_code(void *code, void *origin, size_t size);

#ifdef CONFIG_KRX
void krx_protect_image(void);
void krx_draw_module_keys(const Elf_Ehdr *header, const Elf_Shdr *sections);

/* Inline, since no function that is to return may be running as its key changes. */
static __always_inline void krx_draw_keys(u64 *key, u64 *end)
{
	for (; key < end; key++)
		WRITE_ONCE(*key, get_random_u64());
}

#define krx_draw_kernel_keys()	krx_draw_keys(__start_krx_keys, __stop_krx_keys)
#else
static inline void krx_protect_image(void) { }
static inline void krx_draw_module_keys(const Elf_Ehdr *header, const Elf_Shdr *sections) { }
#endif

/* For a trap in the kernel. Each panics, or says whether the code may go on. */
#ifdef CONFIG_KRX_PLUGIN
bool krx_handle_failed_compare(struct pt_regs *regs);
void krx_refuse_stray_trap(struct pt_regs *regs);
#else
static inline bool krx_handle_failed_compare(struct pt_regs *regs) { return false; }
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
