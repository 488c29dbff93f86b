/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks through which the rest of the kernel reaches PKK. */
#ifndef _ASM_X86_PKK_H
#define _ASM_X86_PKK_H

#include <linux/string.h>
#include <linux/types.h>
#include <asm/pgtable_types.h>

struct pt_regs;
struct task_struct;

#ifdef CONFIG_PKK

#define PKK_PAGE_KEY(key)	((pteval_t)(key) << _PAGE_BIT_PKEY_BIT0)

void pkk_early_init(void);
void pkk_switch_pkru(struct task_struct *prev, struct task_struct *next);
void pkk_report_failed_check(struct pt_regs *regs);
void pkk_check_nmi(struct pt_regs *regs);
int pkk_refuse_syscall(struct pt_regs *regs);
bool pkk_handle_fetch(struct pt_regs *regs, unsigned long address);
bool pkk_is_stray_user_access(struct pt_regs *regs);

int pkk_scan_new_code(unsigned long addr, int numpages);
void pkk_scan_patch(void *addr, const u8 *bytes, size_t size, bool fill);
bool pkk_may_probe(void *addr, const u8 *insn, size_t size);

/* The first two also change the pages' alias in the direct map. */
int set_memory_pkey(unsigned long addr, int numpages, int key);
int set_memory_supervisor(unsigned long addr, int numpages);
int set_memory_supervisor_noalias(unsigned long addr, int numpages);

#else

static inline void pkk_early_init(void) { }
static inline void pkk_switch_pkru(struct task_struct *prev, struct task_struct *next) { }
static inline void pkk_report_failed_check(struct pt_regs *regs) { }
static inline void pkk_check_nmi(struct pt_regs *regs) { }
static __always_inline int pkk_refuse_syscall(struct pt_regs *regs) { return -1; }
static inline bool pkk_handle_fetch(struct pt_regs *regs, unsigned long address) { return false; }
static inline bool pkk_is_stray_user_access(struct pt_regs *regs) { return false; }
static inline int pkk_scan_new_code(unsigned long addr, int numpages) { return 0; }
static inline void pkk_scan_patch(void *addr, const u8 *bytes, size_t size, bool fill) { }
static inline bool pkk_may_probe(void *addr, const u8 *insn, size_t size) { return true; }

#endif /* CONFIG_PKK */

#ifdef CONFIG_PKK_XOM

#define PKK_PEEK_SIZE	16

pteval_t pkk_code_key_bits(void);
long pkk_copy_code_nofault(void *dst, const void *src, size_t size);
int pkk_code_memcmp(const void *code, const void *data, size_t size);
const void *__pkk_peek_code(u8 *buffer, const void *code);

/* A copy of the instruction at @code, valid until the end of the block. */
#define pkk_peek_code(code) \
	__pkk_peek_code((u8 [PKK_PEEK_SIZE]) { }, (const void *)(code))

#else

static inline pteval_t pkk_code_key_bits(void) { return 0; }
#define pkk_copy_code_nofault	copy_from_kernel_nofault
#define pkk_code_memcmp		memcmp
#define pkk_peek_code(code)	((const void *)(code))

#endif /* CONFIG_PKK_XOM */

#ifdef CONFIG_PKK_SHADOW_STACK

void pkk_map_entry_shadows(unsigned int cpu);
void pkk_set_first_return(struct task_struct *task, unsigned long address);
void *pkk_alloc_stack(gfp_t gfp, int node);
void pkk_free_stack(void *stack);

#else

static inline void pkk_map_entry_shadows(unsigned int cpu) { }
static inline void pkk_set_first_return(struct task_struct *task, unsigned long address) { }

#endif /* CONFIG_PKK_SHADOW_STACK */

#endif /* _ASM_X86_PKK_H */
