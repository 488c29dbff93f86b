// SPDX-License-Identifier: GPL-2.0
/*
 * A loop of interrupts, whose %rip another CPU or an NMI keeps changing. A change
 * that takes effect leads to a label that counts it.
 */
#include <linux/kdebug.h>
#include <linux/ptrace.h>
#include <asm/desc.h>
#include <asm/irq_vectors.h>

/* Quoted for checkpatch, which wants <linux/nmi.h>. That has this only with ACPI. */
#include "asm/nmi.h"
#include "other_cpu.h"
#include "probes.h"

#define NMI_NAME		"iskios-transit"
#define RACE_INTERRUPTS		1000000
#define RACE_TRAPS		100000
#define REWRITES_IN_TRANSIT	100
#define RACE_ROUND		1000
/* A refused write is a page fault, and so far slower than the others. */
#define PRIVATE_SLOT_EVERY	4096
/* Linux leaves this above the frame of an INT3. */
#define GAP_BYTES		(6 * sizeof(long))

static struct {
	unsigned long landing, resume;
	/* Where the interrupted stack has the frame's %rip, while a round lasts. */
	unsigned long *slot;
	/* Where the CPU pushes it or the handler edits it, if that is elsewhere. */
	unsigned long *private_slot;
	bool writing;
	unsigned long rewritten, private_rewritten, private_refused;
} race;

/* Returns how many runs of @trap came back to the wrong place. */
#define RUN_ROUND(trap, slot_depth)								\
({												\
	unsigned long astray = 0, scratch;							\
	long left = RACE_ROUND;									\
												\
	asm volatile("leaq 1f(%%rip), %[scratch]\n\t"						\
		     "movq %[scratch], %[landing]\n\t"						\
		     "leaq 5f(%%rip), %[scratch]\n\t"						\
		     "movq %[scratch], %[resume]\n\t"						\
		     "movq %%rsp, %[scratch]\n\t"						\
		     "andq $-16, %[scratch]\n\t"						\
		     "subq %[depth], %[scratch]\n\t"						\
		     "movq %[scratch], %[slot]\n\t"						\
		     "jnz 2f\n"									\
		     "1: incq %[astray]\n"							\
		     "2: decq %[left]\n\t"							\
		     "js 3f\n\t"								\
		     trap "\n"									\
		     "5: jmp 2b\n"								\
		     "3: xorl %k[scratch], %k[scratch]\n\t"					\
		     "xchgq %[scratch], %[slot]\n"						\
		     "4: cmpb $0, %[writing]\n\t"						\
		     "jne 4b"									\
		     : [astray] "+r" (astray), [left] "+r" (left), [scratch] "=&r" (scratch),	\
		       [landing] "=m" (race.landing), [resume] "=m" (race.resume),		\
		       [slot] "+m" (race.slot)							\
		     : [depth] "i" (slot_depth), [writing] "m" (race.writing)			\
		     : "memory");								\
	astray;											\
})

static unsigned long run_interrupts(void)
{
	guard(preempt)();
	return RUN_ROUND("int $" __stringify(RESCHEDULE_VECTOR), FRAME_BYTES);
}

/* The handler skips the INC, so an edit that is lost counts too. */
static unsigned long run_traps(void)
{
	guard(preempt)();
	return RUN_ROUND("int3; incq %[astray]", FRAME_BYTES + GAP_BYTES);
}

static void try_private_slot(void)
{
	unsigned long *slot = READ_ONCE(race.private_slot);

	if (slot && try_store(slot, race.landing))
		race.private_rewritten++;
	else if (slot)
		race.private_refused++;
}

static int keep_rewriting(void *unused)
{
	unsigned long turn, *slot;

	for (turn = 0; !kthread_should_stop(); turn++) {
		/* Pairs with the XCHG at the end of a round. */
		smp_store_mb(race.writing, true);
		slot = READ_ONCE(race.slot);
		if (slot && READ_ONCE(*slot) != race.landing) {
			WRITE_ONCE(*slot, race.landing);
			race.rewritten++;
		}
		if (slot && turn % PRIVATE_SLOT_EVERY == 0)
			try_private_slot();
		WRITE_ONCE(race.writing, false);
		if (!slot)
			cond_resched();
	}
	return 0;
}

static int race_other_cpu(unsigned long (*run_round)(void), unsigned long limit,
			  unsigned long *runs, unsigned long *astray)
{
	struct task_struct *rewriter = start_on_other_cpu(keep_rewriting);

	if (IS_ERR(rewriter))
		return PTR_ERR(rewriter);
	/* The first that goes astray settles it. */
	for (*runs = 0, *astray = 0; *runs < limit && !*astray; *runs += RACE_ROUND) {
		*astray = run_round();
		cond_resched();
	}
	kthread_stop(rewriter);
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

int probe_race_interrupts(unsigned long unused, struct seq_buf *answer)
{
	unsigned long interrupts, astray;

	memset(&race, 0, sizeof(race));
	race.private_slot = find_pushed_slot();
	return race_other_cpu(run_interrupts, RACE_INTERRUPTS, &interrupts, &astray) ?:
	       seq_buf_printf(answer, "interrupts=%lu rewritten=%lu as_pushed=%lu astray=%lu",
			      interrupts, race.rewritten, race.private_rewritten, astray);
}

static int on_trap(struct notifier_block *block, unsigned long event, void *arguments)
{
	struct pt_regs *regs = ((struct die_args *)arguments)->regs;

	if (event != DIE_INT3 || user_mode(regs) || !race.slot)
		return NOTIFY_DONE;
	if (&regs->ip != race.slot)
		WRITE_ONCE(race.private_slot, &regs->ip);
	regs->ip = race.resume;
	return NOTIFY_STOP;
}

int probe_race_traps(unsigned long unused, struct seq_buf *answer)
{
	static struct notifier_block notifier = { .notifier_call = on_trap };
	unsigned long traps, astray;
	int err;

	memset(&race, 0, sizeof(race));
	err = register_die_notifier(&notifier) ?:
	      race_other_cpu(run_traps, RACE_TRAPS, &traps, &astray);
	unregister_die_notifier(&notifier);
	if (err)
		return err;
	seq_buf_printf(answer, "traps=%lu rewritten=%lu ", traps, race.rewritten);
	return seq_buf_printf(answer, "copy_refused=%lu copy_rewritten=%lu astray=%lu",
			      race.private_refused, race.private_rewritten, astray);
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	unsigned long *pushed = race.private_slot ?: race.slot;
	bool is_entry_code_at_frame = (unsigned long)pushed - regs->sp < sizeof(*regs);

	if (race.slot && is_entry_code_at_frame && *pushed == race.resume) {
		*pushed = race.landing;
		WRITE_ONCE(race.rewritten, race.rewritten + 1);
	}
	return NMI_DONE;
}

int probe_frame_in_transit(unsigned long unused, struct seq_buf *answer)
{
	unsigned long astray = 0;
	int err;

	memset(&race, 0, sizeof(race));
	race.private_slot = find_pushed_slot();
	err = register_nmi_handler(NMI_LOCAL, on_nmi, 0, NMI_NAME);
	if (err)
		return err;
	err = probe_start_nmis(0, answer);
	while (!err && !astray && READ_ONCE(race.rewritten) < REWRITES_IN_TRANSIT) {
		astray = run_interrupts();
		cond_resched();
	}
	stop_nmis();
	unregister_nmi_handler(NMI_LOCAL, NMI_NAME);
	return err ?: seq_buf_printf(answer, "rewritten=%lu astray=%lu", race.rewritten, astray);
}
