// SPDX-License-Identifier: GPL-2.0
/*
 * On its way to or from the shadow, and while it is edited, a frame lies on a
 * private stack. Only an NMI, #DB or #MC can run other code on that CPU
 * meanwhile, so each backs up those places and restores them when it ends.
 *
 * What was in use there must not have changed, and the rest is of no use then.
 */
#include <linux/mm.h>
#include <asm/debugreg.h>
#include <asm/sections.h>

#include "frame_edits.h"
#include "internal.h"

/* The pt_regs, and the gap that the entry of INT3 leaves. */
#define FRAME_BYTES	(sizeof(struct pt_regs) + 6 * sizeof(long))

/* Each of these handlers lowers the other gates' stack by a step. */
#define NR_HANDLERS	3
#define NR_LEVELS	(NR_HANDLERS + 1)

struct backup {
	struct pt_regs own_regs;
	u8 way_out[FRAME_BYTES], levels[NR_LEVELS][FRAME_BYTES];
	u8 debug_trap[FRAME_BYTES], machine_check[FRAME_BYTES];
	struct pt_regs edits[PKK_MAX_EDITS];
};

static_assert(sizeof(struct backup) <= PAGE_SIZE);

static struct backup *backups[NR_CPUS][NR_HANDLERS] __ro_after_init;

enum direction { SAVE, RESTORE };

static __always_inline void copy(enum direction way, void *kept, void *live, size_t bytes)
{
	if (way == SAVE)
		pkk_copy_words(kept, live, bytes);
	else
		pkk_copy_words(live, kept, bytes);
}

static __always_inline void copy_frame(enum direction way, void *kept, unsigned long top)
{
	copy(way, kept, (void *)top - FRAME_BYTES, FRAME_BYTES);
}

static __always_inline bool is_at_top(struct pt_regs *regs, unsigned long top)
{
	return top - (unsigned long)regs < PAGE_SIZE;
}

static __always_inline void copy_frames(enum direction way, struct backup *backup,
					struct cpu_entry_area *cea, struct pt_regs *regs)
{
	unsigned long entry_top = (unsigned long)(&cea->entry_stack_page + 1);
	struct pkk_edits *edits = pkk_edits_of(cea);
	int level;

	copy_frame(way, backup->way_out, entry_top);
	for (level = 0; level < NR_LEVELS; level++)
		copy_frame(way, backup->levels[level],
			   entry_top - PKK_IST_DEPTH - level * PKK_IST_STEP);
	if (!is_at_top(regs, CEA_ESTACK_TOP(&cea->estacks, DB)))
		copy_frame(way, backup->debug_trap, CEA_ESTACK_TOP(&cea->estacks, DB));
	if (!is_at_top(regs, CEA_ESTACK_TOP(&cea->estacks, MCE)))
		copy_frame(way, backup->machine_check, CEA_ESTACK_TOP(&cea->estacks, MCE));
	copy(way, backup->edits, edits->copies, pkk_shadow_edits(edits)->depth * sizeof(*regs));
}

/* There is none early in the boot, nor for a double fault. */
static __always_inline struct backup *find_backup(int cpu, struct cpu_entry_area *cea,
						  struct pt_regs *regs)
{
	if (is_at_top(regs, CEA_ESTACK_TOP(&cea->estacks, NMI)))
		return backups[cpu][0];
	if (is_at_top(regs, CEA_ESTACK_TOP(&cea->estacks, DB)))
		return backups[cpu][1];
	if (is_at_top(regs, CEA_ESTACK_TOP(&cea->estacks, MCE)))
		return backups[cpu][2];
	return NULL;
}

static __always_inline void save(struct backup *backup, struct cpu_entry_area *cea,
				 struct pt_regs *regs)
{
	u32 user_keys = pkk_open_shadow();

	copy(SAVE, &backup->own_regs, regs, sizeof(*regs));
	copy_frames(SAVE, backup, cea, regs);
	pkk_set_user_keys(user_keys);
}

static __always_inline bool is_entry_code(char *code)
{
	return (code >= __entry_text_start && code < __entry_text_end) ||
	       (code >= __noinstr_text_start && code < __noinstr_text_end);
}

static __always_inline void restore(struct backup *backup, struct cpu_entry_area *cea,
				    struct pt_regs *regs)
{
	copy_frames(RESTORE, backup, cea, regs);
	/* Frames pass through registers too, but a #DB or #MC may mean to set those of other code. */
	if (is_at_top(regs, CEA_ESTACK_TOP(&cea->estacks, NMI)) ||
	    is_entry_code((char *)backup->own_regs.ip))
		copy(RESTORE, &backup->own_regs, regs, offsetof(struct pt_regs, orig_ax));
}

static __always_inline void save_or_restore(enum direction way, struct pt_regs *regs)
{
	/* A watchpoint on anything that is read here would make #DB recurse. */
	unsigned long dr7 = local_db_save();
	int cpu = raw_smp_processor_id();
	struct cpu_entry_area *cea = get_cpu_entry_area(cpu);
	struct backup *backup = find_backup(cpu, cea, regs);

	if (backup && way == SAVE)
		save(backup, cea, regs);
	else if (backup)
		restore(backup, cea, regs);
	local_db_restore(dr7);
}

__visible noinstr void pkk_save_frames_in_transit(struct pt_regs *regs)
{
	save_or_restore(SAVE, regs);
}

__visible noinstr void pkk_restore_frames_in_transit(struct pt_regs *regs)
{
	save_or_restore(RESTORE, regs);
}

int __init pkk_make_frame_backups(void)
{
	int cpu, handler;

	for_each_possible_cpu(cpu) {
		for (handler = 0; handler < NR_HANDLERS; handler++) {
			struct page *page = pkk_get_shadow_page();

			if (!page)
				return -ENOMEM;
			backups[cpu][handler] = page_address(page);
		}
	}
	return 0;
}
