/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Interrupted kernel code resumes from the shadow of its pt_regs, and a task
 * from its seat. These are the ways to change either on purpose.
 */
#ifndef _ASM_X86_PKK_FRAMES_H
#define _ASM_X86_PKK_FRAMES_H

#include <linux/cleanup.h>
#include <asm/ptrace.h>

struct task_struct;

#ifdef CONFIG_PKK_INTERRUPT_STATE

#include <asm/pkk_pkru.h>

static __always_inline struct pt_regs *pkk_shadow_regs(struct pt_regs *regs)
{
	return (void *)regs + PKK_SHADOW_OFFSET;
}

/* @regs has to be the frame of an entry from kernel mode. */
static __always_inline unsigned long pkk_interrupted_ip(struct pt_regs *regs)
{
	return pkk_shadow_regs(regs)->ip;
}

static __always_inline void pkk_resume_at(struct pt_regs *regs, unsigned long ip)
{
	pkk_write_shadow(&pkk_shadow_regs(regs)->ip, ip);
	regs->ip = ip;
}

struct pt_regs *pkk_begin_edit(struct pt_regs *frame);
void pkk_end_edit(struct pt_regs **unused);

/*
 * For a handler that emulates instructions, with interrupts off. @regs has to be
 * the frame of its own trap. Until the end of the scope, it points to a copy that
 * no other CPU can write. The copy starts from the shadow, and what it holds at
 * the end takes effect.
 */
#define pkk_edit_frame(regs) \
	struct pt_regs *__pkk_edited __cleanup(pkk_end_edit) = ((regs) = pkk_begin_edit(regs))

/*
 * In that scope, these two go around a callback that is only meant to look:
 * the second undoes each change to %rip, %cs, %rsp, flags and %r10 since the first.
 */
void pkk_keep_edits(void);
void pkk_drop_edits(void);
bool pkk_is_editing(void);

int pkk_take_seat(struct task_struct *task);
void pkk_leave_seat(struct task_struct *task);

/* The back link of another stack: see call_on_stack(). */
#define PKK_SAVE_LINK								\
	"cmpq %%rsp, " __stringify(PKK_SHADOW_OFFSET) "(%[tos])\n\t"		\
	"je 7f\n\t"								\
	PKK_ASM_RDPKRU								\
	PKK_ASM_SET_LOW(PKK_LOW_WRITE_SHADOW)					\
	"movq %%rsp, " __stringify(PKK_SHADOW_OFFSET) "(%[tos])\n\t"		\
	PKK_ASM_SET_LOW(PKK_LOW_KERNEL)						\
	"7:\n\t"

/* objtool and the unwinder know only POP as the way back, and overlook CMOV. */
#define PKK_POP_LINK								\
	"movq " __stringify(PKK_SHADOW_OFFSET) "(%%rsp), %%rax\n\t"		\
	"popq %%rsp\n\t"							\
	"cmpq %%rax, %%rsp\n\t"							\
	"cmovneq %%rax, %%rsp\n\t"

#else /* CONFIG_PKK_INTERRUPT_STATE */

#define pkk_interrupted_ip(regs)	((regs)->ip)
#define pkk_resume_at(regs, address)	((regs)->ip = (address))
#define pkk_edit_frame(regs)		((void)(regs))

static __always_inline void pkk_keep_edits(void) { }
static __always_inline void pkk_drop_edits(void) { }
static inline bool pkk_is_editing(void) { return false; }
static inline int pkk_take_seat(struct task_struct *task) { return 0; }
static inline void pkk_leave_seat(struct task_struct *task) { }

#define PKK_SAVE_LINK
#define PKK_POP_LINK	"popq %%rsp\n\t"

#endif /* CONFIG_PKK_INTERRUPT_STATE */
#endif /* _ASM_X86_PKK_FRAMES_H */
