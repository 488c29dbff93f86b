// SPDX-License-Identifier: GPL-2.0
/*
 * The copies of frames that the handlers of INT3 and #DB edit. Each lies on a
 * private stack and has a shadow, like the frame that it stands for.
 *
 * This runs while code is being patched, and so must not hit an INT3 itself.
 */
#include <linux/export.h>
#include <linux/instrumentation.h>
#include <linux/panic.h>
#include <linux/sched.h>
#include <linux/smp.h>

#include "frame_edits.h"

static bool is_past_early_boot __ro_after_init;

static int __init leave_boot_stack(void)
{
	is_past_early_boot = true;
	return 0;
}
early_initcall(leave_boot_stack);

/*
 * The first traps can come before cpu_entry_area is mapped. They use the far end
 * of the boot's stack, above the word that marks it.
 */
static __always_inline struct pkk_edits *own_edits(void)
{
	if (unlikely(!is_past_early_boot))
		return (void *)&init_stack[1];
	return pkk_edits_of(get_cpu_entry_area(raw_smp_processor_id()));
}

static __always_inline void copy_editable(struct pt_regs *to, const struct pt_regs *from)
{
	to->ip = from->ip;
	to->flags = from->flags;
	to->sp = from->sp;
}

static __always_inline void copy_protected(struct pt_regs *to, const struct pt_regs *from)
{
	copy_editable(to, from);
	to->csx = from->csx;
	/* A kprobe on a return emulates a jump through it. */
	to->r10 = from->r10;
}

/* A pointer from the caller may have lain on the writable stack, so none is taken. */
static __always_inline struct pt_regs *innermost_copy(void)
{
	struct pkk_edits *edits = own_edits();
	unsigned long depth = pkk_shadow_edits(edits)->depth;

	return depth ? &edits->copies[depth - 1] : NULL;
}

bool pkk_is_editing(void)
{
	return irqs_disabled() && innermost_copy();
}

noinstr void pkk_keep_edits(void)
{
	struct pt_regs *copy = innermost_copy();
	u32 user_keys;

	if (!copy)
		return;
	user_keys = pkk_open_shadow();
	copy_editable(pkk_shadow_regs(copy), copy);
	pkk_set_user_keys(user_keys);
}

noinstr void pkk_drop_edits(void)
{
	struct pt_regs *copy = innermost_copy();

	if (copy)
		copy_protected(copy, pkk_shadow_regs(copy));
}

/* A program's frame has no shadow to protect it, and its handler may sleep. */
noinstr struct pt_regs *pkk_begin_edit(struct pt_regs *frame)
{
	struct pkk_edits *edits = own_edits(), *shadow = pkk_shadow_edits(edits);
	unsigned long depth = shadow->depth;
	u32 user_keys;

	if (user_mode(pkk_shadow_regs(frame)))
		return frame;
	if (unlikely(depth == PKK_MAX_EDITS)) {
		instrumentation_begin();
		panic("pkk: traps are nested too deeply");
	}

	user_keys = pkk_open_shadow();
	shadow->depth = depth + 1;
	/* Until here, a trap in an NMI would use the same copy. */
	barrier();
	shadow->frames[depth] = frame;
	copy_protected(&shadow->copies[depth], pkk_shadow_regs(frame));
	pkk_set_user_keys(user_keys);

	pkk_copy_words(&edits->copies[depth], frame, sizeof(*frame));
	copy_protected(&edits->copies[depth], &shadow->copies[depth]);
	return &edits->copies[depth];
}
EXPORT_SYMBOL(pkk_begin_edit);

noinstr void pkk_end_edit(struct pt_regs **unused)
{
	struct pkk_edits *edits = own_edits(), *shadow = pkk_shadow_edits(edits);
	unsigned long depth = shadow->depth;
	u32 user_keys;

	if (!depth--)
		return;
	pkk_copy_words(shadow->frames[depth], &edits->copies[depth], sizeof(struct pt_regs));

	user_keys = pkk_open_shadow();
	copy_editable(pkk_shadow_regs(shadow->frames[depth]), &edits->copies[depth]);
	/* From here, a trap in an NMI may use the copy. */
	barrier();
	shadow->depth = depth;
	pkk_set_user_keys(user_keys);
}
EXPORT_SYMBOL(pkk_end_edit);
