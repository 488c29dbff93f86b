/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _X86_PKK_INTERNAL_H
#define _X86_PKK_INTERNAL_H

#undef pr_fmt
#define pr_fmt(fmt) "pkk: " fmt

#include <linux/init.h>
#include <linux/vmalloc.h>
#include <asm/pkk.h>
#include <asm/pkk_pkru.h>

struct page;

/* jit_templates.S */
extern const u8 pkk_jit_before_call[], pkk_jit_after_call[], pkk_jit_return[];
extern const u8 pkk_jit_check_rcx[], pkk_jit_check_rdx[];

void pkk_shut_user_tables(void);

#ifdef CONFIG_PKK_XOM
int pkk_protect_kernel_code(void);
size_t pkk_read_code(void *dst, const void *src, size_t size);
#else
static inline int pkk_protect_kernel_code(void) { return 0; }
#endif

#ifdef CONFIG_PKK_SHADOW_STACK
#define PAGE_SHADOW	__pgprot(pgprot_val(PAGE_KERNEL) | PKK_PAGE_KEY(PKK_KEY_SHADOW))

/* The IST stacks in a CPU's cpu_entry_area, as an initialiser. */
#define PKK_IST_STACKS(cea) { \
	(cea)->estacks.DF_stack, (cea)->estacks.NMI_stack, \
	(cea)->estacks.DB_stack, (cea)->estacks.MCE_stack }
#define PKK_NR_IST_STACKS	4

int pkk_set_alias_key(struct page *page, int numpages, int key);
bool pkk_key_and_split(struct page *pages, unsigned int order, int key);
int pkk_protect_boot_shadows(void);
struct page *pkk_get_shadow_page(void);
void pkk_put_shadow_page(struct page *page);
void pkk_trim_shadow_pool(void);
#else
static inline int pkk_protect_boot_shadows(void) { return 0; }
#endif

#ifdef CONFIG_PKK_PAGE_TABLES
int pkk_start_table_pool(void);
#else
static inline int pkk_start_table_pool(void) { return 0; }
#endif

#ifdef CONFIG_PKK_INTERRUPT_STATE
int pkk_make_cpu_tables(void);
void pkk_set_pte_but_on(int spared_cpu, unsigned long address, pte_t pte);
int pkk_copy_stack_tables(int cpu, pgd_t *top);
int pkk_write_protect_stacks(int cpu);
int pkk_make_frame_backups(void);
void pkk_save_frames_in_transit(struct pt_regs *regs);
void pkk_restore_frames_in_transit(struct pt_regs *regs);

/* With page table isolation, a program's top-level table follows the kernel's. */
#define PKK_TOP_HALVES	(boot_cpu_has(X86_FEATURE_PTI) ? 2 : 1)
#else
static inline int pkk_make_cpu_tables(void) { return 0; }
static inline int pkk_make_frame_backups(void) { return 0; }
#endif

#ifdef CONFIG_PKK_HIDDEN_SHADOW
/* Follows the operand from which a starting CPU loads %dr3. */
extern u8 pkk_after_hidden_offset[];

void pkk_hide_boot_shadow(void *stack, size_t size);
struct vm_struct *pkk_get_stack_area(unsigned long size);
int pkk_map_hidden_shadow(void *stack);
void pkk_unmap_hidden_shadow(void *stack);
#else
static inline void pkk_hide_boot_shadow(void *stack, size_t size) { }
#define pkk_get_stack_area(size)	get_vm_area(size, VM_SPARSE)
static inline int pkk_map_hidden_shadow(void *stack) { return 0; }
static inline void pkk_unmap_hidden_shadow(void *stack) { }
#endif

#endif /* _X86_PKK_INTERNAL_H */
