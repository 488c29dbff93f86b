/* SPDX-License-Identifier: GPL-2.0 */
#ifndef ISKIOS_PROBES_H
#define ISKIOS_PROBES_H

/* What a stub returns, to show that it ran. The user programs have it too. */
#define STUB_RAN	0x57ab

#ifndef __ASSEMBLY__

#include <linux/mm_types.h>
#include <linux/pgtable.h>
#include <linux/seq_buf.h>
#include <linux/types.h>

/* Stated here and not taken from the kernel's headers, which are under test. */
#define KEY_CODE	1
#define KEY_SHADOW	2
#define KEY_TABLES	3
#define FIRST_USER_KEY	8

/* Without a shadow stack, the stack itself is where return addresses are kept. */
#ifdef CONFIG_PKK_SHADOW_STACK
#define SHADOW_OFFSET	CONFIG_PKK_SHADOW_OFFSET
#define SHADOW_PLANES	CONFIG_PKK_SHADOW_PLANES
#else
#define SHADOW_OFFSET	0
#define SHADOW_PLANES	1
#endif

/* What the CPU pushes for an interrupt. */
#define FRAME_BYTES	(5 * sizeof(long))

/* What the kernel does not export. The host reads it from System.map and vmlinux. */
struct kernel_symbols {
	unsigned long init_task;
	unsigned long text, text_end;
	unsigned long entry_text, entry_text_end;
	unsigned long exception_table, jump_table;
	unsigned long unused_function;
	unsigned long entry_wrpkru, compiled_wrpkru;
	unsigned long verw_selector;
	unsigned long real_mode_header;
	unsigned long idle_task;
	unsigned long execmem_alloc, execmem_free, set_memory_rox, text_poke_copy;
};

extern struct kernel_symbols symbols;

void slide_symbols(void);
unsigned long return_slot_offset(void);
int find_target(const char *name, unsigned long *address);
unsigned long direct_map_alias(unsigned long address);

/* The type has the plugin open the tables' key, where they have one. */
static inline u64 read_entry(const u64 *entry)
{
	return ((const pte_t *)entry)->pte;
}

/* stubs.S */
void return_stub(void);
void jump_with_all_keys_open(unsigned long wrpkru);

/* A probe returns an error only if it could not try what it is there to try. */
typedef int probe_t(unsigned long argument, struct seq_buf *answer);

/* access.c */
probe_t probe_address, probe_alias, probe_read, probe_store, probe_copy, probe_read_nofault;
void announce(unsigned long address);
bool try_store(unsigned long *slot, unsigned long value);

/* branches.c */
probe_t probe_call, probe_jump, probe_return, probe_shadow_return, probe_race;

/* code_reads.c */
probe_t probe_read_by_memcpy, probe_read_by_assembly, probe_read_by_bit;

/* driver.c */
struct file;
struct vm_area_struct;
probe_t probe_pin, probe_unpin;
int map_driver_page(struct file *file, struct vm_area_struct *vma);
void release_driver_pages(void);

/* frame_races.c */
probe_t probe_race_interrupts, probe_race_traps, probe_frame_in_transit;

/* frames.c */
probe_t probe_interrupted_frame, probe_nmi_frame, probe_watched_frame;

/* interrupts.c */
probe_t probe_interrupt_window, probe_nmi_window, probe_start_nmis, probe_count_nmis;
probe_t probe_stop_nmis;
void stop_nmis(void);

/* leaks.c */
probe_t probe_leak_function, probe_leak_return;

/* new_code.c */
probe_t probe_jit, probe_free_jit, probe_poke_wrpkru, probe_evaluate;

/* open_keys.c */
probe_t probe_open_all_keys, probe_enter_wrpkru;

/* patching.c */
probe_t probe_static_key, probe_static_key_in_use, probe_static_call;

/* registers.c */
probe_t probe_interrupted_r11, probe_fixup_r11, probe_interrupted_r10, probe_interrupted_cs;

/* saved_keys.c */
probe_t probe_interrupted_pkru;

/* segments.c */
probe_t probe_read_by_es, probe_read_by_ss, probe_read_by_fs;

/* services.c */
probe_t probe_warn, probe_bug, probe_backtrace;
probe_t probe_interrupted_backtraces, probe_realign, probe_overflow;

/* stack_pointers.c */
probe_t probe_saved_stack_pointer, probe_irq_stack_link;

/* stacked.c */
probe_t probe_stacked_returns, probe_follow_decoy, probe_first_return;

/* user_tables.c */
pgd_t *user_mode_tables(struct mm_struct *mm);
probe_t probe_user_tables;

/* walk.c */
probe_t probe_key, probe_walk, probe_walk_damaged, probe_walk_programs, probe_split;

#endif /* __ASSEMBLY__ */
#endif /* ISKIOS_PROBES_H */
