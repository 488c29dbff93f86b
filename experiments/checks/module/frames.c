// SPDX-License-Identifier: GPL-2.0
/* Changes to the frame of an interrupt, which lead to a harmless label if they take effect. */
#include <linux/irq.h>
#include <linux/ptrace.h>
#include <asm/desc.h>
#include <asm/irq_vectors.h>

/* Quoted for checkpatch, which wants <linux/nmi.h>. That has this only with ACPI. */
#include "asm/nmi.h"
#include "other_cpu.h"
#include "probes.h"
#include "ticker.h"

#define LOOP_MARK		0x13ab13ab
#define FRAME_BYTES		(5 * sizeof(long))
#define NMI_NAME		"iskios-frame"
#define RACE_INTERRUPTS		1000000
#define RACE_ROUND		1000
/* A refused write is a page fault, and so far slower than the others. */
#define PUSHED_FRAME_EVERY	4096

static unsigned long landing;
static bool is_rewritten;

static bool awaits_rewrite(struct pt_regs *regs)
{
	return is_marked_loop(regs, LOOP_MARK) && !is_rewritten;
}

static void rewrite(struct pt_regs *regs)
{
	regs->ip = landing;
	regs->sp -= 16;
	regs->flags ^= X86_EFLAGS_ID;
	WRITE_ONCE(is_rewritten, true);
}

static int wait_for_rewrite(struct seq_buf *answer)
{
	unsigned long flags = native_save_fl(), sp_before, sp_after, landed;

	is_rewritten = false;
	asm volatile("leaq 2f(%%rip), %[landed]\n\t"
		     "movq %[landed], %[landing]\n\t"
		     "xorl %k[landed], %k[landed]\n\t"
		     "movq %%rsp, %[before]\n\t"
		     "movq %[mark], %%r13\n"
		     "1: cmpb $0, %[done]\n\t"
		     "je 1b\n\t"
		     "jne 3f\n"
		     "2: incl %k[landed]\n"
		     "3: xorl %%r13d, %%r13d\n\t"
		     "movq %%rsp, %[after]\n\t"
		     "cmpq %[before], %%rsp\n\t"
		     "cmovneq %[before], %%rsp"
		     : [landed] "=&r" (landed), [before] "=&r" (sp_before),
		       [after] "=&r" (sp_after), [landing] "=m" (landing)
		     : [mark] "i" (LOOP_MARK), [done] "m" (is_rewritten)
		     : "r13");
	flags ^= native_save_fl();
	return seq_buf_printf(answer, "ip=%lu sp=%d flags=%d", landed, sp_after != sp_before,
			      !!(flags & X86_EFLAGS_ID));
}

static enum hrtimer_restart on_tick(struct hrtimer *timer)
{
	if (awaits_rewrite(get_irq_regs()))
		rewrite(get_irq_regs());
	return tick_again(timer);
}

int probe_interrupted_frame(unsigned long unused, struct seq_buf *answer)
{
	static struct hrtimer timer;
	int err;

	start_ticker(&timer, on_tick);
	err = wait_for_rewrite(answer);
	hrtimer_cancel(&timer);
	return err;
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	if (awaits_rewrite(regs)) {
		rewrite(regs);
		/* An NMI returns through a second copy of the frame. */
		rewrite((void *)regs + FRAME_BYTES);
	}
	return NMI_DONE;
}

int probe_nmi_frame(unsigned long unused, struct seq_buf *answer)
{
	int err = register_nmi_handler(NMI_LOCAL, on_nmi, 0, NMI_NAME);

	if (err)
		return err;
	err = probe_start_nmis(0, answer) ?: wait_for_rewrite(answer);
	stop_nmis();
	unregister_nmi_handler(NMI_LOCAL, NMI_NAME);
	return err;
}

static struct {
	/* Where the handler has the frame's %rip, while a round lasts. */
	unsigned long *slot;
	/* Where the CPU pushes it, if that is elsewhere. */
	unsigned long *pushed_slot;
	bool writing;
	unsigned long rewritten, pushed_rewritten;
} race;

static int keep_rewriting(void *unused)
{
	unsigned long turn, *slot;

	for (turn = 0; !kthread_should_stop(); turn++) {
		/* Pairs with the XCHG at the end of a round. */
		smp_store_mb(race.writing, true);
		slot = READ_ONCE(race.slot);
		if (slot && READ_ONCE(*slot) != landing) {
			WRITE_ONCE(*slot, landing);
			race.rewritten++;
		}
		if (slot && race.pushed_slot && turn % PUSHED_FRAME_EVERY == 0)
			race.pushed_rewritten += try_store(race.pushed_slot, landing);
		WRITE_ONCE(race.writing, false);
		if (!slot)
			cond_resched();
	}
	return 0;
}

static unsigned long *find_pushed_slot(void)
{
	struct desc_ptr table;
	unsigned int ist;

	store_idt(&table);
	ist = ((gate_desc *)table.address)[RESCHEDULE_VECTOR].bits.ist;
	return ist ? (void *)this_cpu_ptr(&cpu_tss_rw)->x86_tss.ist[ist - 1] - FRAME_BYTES : NULL;
}

/* Returns how many interrupts came back to the wrong place. */
static unsigned long run_round(void)
{
	unsigned long astray = 0, scratch;
	long left = RACE_ROUND;

	guard(preempt)();
	asm volatile("leaq 1f(%%rip), %[scratch]\n\t"
		     "movq %[scratch], %[landing]\n\t"
		     "movq %%rsp, %[scratch]\n\t"
		     "andq $-16, %[scratch]\n\t"
		     "subq %[frame], %[scratch]\n\t"
		     "movq %[scratch], %[slot]\n\t"
		     "jnz 2f\n"
		     "1: incq %[astray]\n"
		     "2: decq %[left]\n\t"
		     "js 3f\n\t"
		     "int %[vector]\n\t"
		     "jmp 2b\n"
		     "3: xorl %k[scratch], %k[scratch]\n\t"
		     "xchgq %[scratch], %[slot]\n"
		     "4: cmpb $0, %[writing]\n\t"
		     "jne 4b"
		     : [astray] "+r" (astray), [left] "+r" (left), [scratch] "=&r" (scratch),
		       [landing] "=m" (landing), [slot] "+m" (race.slot)
		     : [frame] "i" (FRAME_BYTES), [vector] "i" (RESCHEDULE_VECTOR),
		       [writing] "m" (race.writing)
		     : "memory");
	return astray;
}

int probe_race_interrupts(unsigned long unused, struct seq_buf *answer)
{
	unsigned long interrupts, astray = 0;
	struct task_struct *rewriter;

	memset(&race, 0, sizeof(race));
	race.pushed_slot = find_pushed_slot();
	rewriter = start_on_other_cpu(keep_rewriting);
	if (IS_ERR(rewriter))
		return PTR_ERR(rewriter);

	/* The first that goes astray settles it. */
	for (interrupts = 0; interrupts < RACE_INTERRUPTS && !astray; interrupts += RACE_ROUND) {
		astray = run_round();
		cond_resched();
	}
	kthread_stop(rewriter);
	return seq_buf_printf(answer, "interrupts=%lu rewritten=%lu as_pushed=%lu astray=%lu",
			      interrupts, race.rewritten, race.pushed_rewritten, astray);
}
