/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _X86_PKK_FRAME_EDITS_H
#define _X86_PKK_FRAME_EDITS_H

#include <asm/cpu_entry_area.h>
#include <asm/pkk_frames.h>

/*
 * A kprobe's handler can hit another kprobe, and that a site that is being
 * patched. An NMI, #DB and #MC can each come on top, and do the same.
 */
#define PKK_MAX_EDITS	13

/* Only the shadows of @depth and @frames are in use. */
struct pkk_edits {
	unsigned long depth;
	struct pt_regs *frames[PKK_MAX_EDITS];
	struct pt_regs copies[PKK_MAX_EDITS];
};

/* The far end of a private stack that is unused until the kernel panics. */
static __always_inline struct pkk_edits *pkk_edits_of(struct cpu_entry_area *cea)
{
	return (void *)cea->estacks.DF_stack;
}

static __always_inline struct pkk_edits *pkk_shadow_edits(struct pkk_edits *edits)
{
	return (void *)edits + PKK_SHADOW_OFFSET;
}

/* Makes no call, so the shadow may be open and no value is left on the stack. */
static __always_inline void pkk_copy_words(void *to, const void *from, size_t bytes)
{
	size_t words = bytes / sizeof(long);

	asm volatile("rep movsq" : "+D" (to), "+S" (from), "+c" (words) : : "memory");
}

#endif /* _X86_PKK_FRAME_EDITS_H */
