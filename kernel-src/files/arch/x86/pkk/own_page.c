// SPDX-License-Identifier: GPL-2.0
/*
 * An instruction that writes to its own page would fault for ever, now on the
 * store and now on the fetch. Code that patches itself does so with a MOV, and
 * the kernel carries that out in its place.
 */
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>
#include <asm/insn-eval.h>

#include "scan.h"

/* Once can be chance: a freed page may come back at the address of the store. */
#define MAX_REPEATS	3

void pkk_note_store(struct vm_fault *vmf, struct folio *folio)
{
	if (folio && (vmf->flags & FAULT_FLAG_USER)) {
		current->thread.pkk.store_ip = current_pt_regs()->ip;
		current->thread.pkk.store_pfn = folio_pfn(folio);
	}
}

bool pkk_stores_to_own_page(struct pt_regs *regs, struct folio *folio)
{
	struct pkk_thread *thread = &current->thread.pkk;
	bool own = thread->store_ip == regs->ip && thread->store_pfn == folio_pfn(folio);

	if (thread->store_ip != regs->ip)
		thread->store_repeats = 0;
	else if (own)
		thread->store_pfn = 0;
	return own;
}

static bool decode_store(struct insn *insn, struct pt_regs *regs, u64 *value, int *size)
{
	unsigned long legacy[] = { regs->ax, regs->cx, regs->dx, regs->bx };
	unsigned long *source;

	switch (insn_decode_mmio(insn, size)) {
	case INSN_MMIO_WRITE_IMM:
		*value = insn->immediate.value;
		return true;
	case INSN_MMIO_WRITE:
		/* %ah, %ch, %dh or %bh */
		if (*size == 1 && !insn->rex_prefix.nbytes &&
		    X86_MODRM_REG(insn->modrm.value) >= 4) {
			*value = legacy[X86_MODRM_REG(insn->modrm.value) - 4] >> 8;
			return true;
		}
		source = insn_get_modrm_reg_ptr(insn, regs);
		*value = source ? *source : 0;
		return source;
	default:
		return false;
	}
}

/* Returns an error if the instruction can never complete. */
int pkk_finish_store(struct pt_regs *regs)
{
	struct pkk_thread *thread = &current->thread.pkk;
	u8 code[MAX_INSN_SIZE];
	int fetched = insn_fetch_from_user(regs, code);
	struct insn insn;
	u64 value;
	int size;

	if (fetched > 0 && insn_decode_from_regs(&insn, regs, code, fetched) &&
	    decode_store(&insn, regs, &value, &size) &&
	    !copy_to_user(insn_get_addr_ref(&insn, regs), &value, size)) {
		regs->ip += insn.length;
		regs->flags &= ~X86_EFLAGS_RF;
		if (regs->flags & X86_EFLAGS_TF)
			send_sigtrap(regs, 0, TRAP_TRACE);
		return 0;
	}
	if (++thread->store_repeats < MAX_REPEATS)
		return 0;
	thread->store_repeats = 0;
	return -ELOOP;
}
