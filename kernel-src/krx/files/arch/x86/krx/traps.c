// SPDX-License-Identifier: GPL-2.0
/* What follows a failed range check. */
#include <linux/kprobes.h>
#include <linux/panic.h>
#include <linux/sched/debug.h>
#include <linux/sizes.h>
#include <asm/insn-eval.h>

#include "internal.h"

/* cmp $krx_limit, %reg; ja <the limit's low byte>. That with %rax has no ModRM. */
struct compare {
	u8 rex, opcode, modrm;
	s32 limit;
	u8 jump[2];
} __packed;

#define CMP_RAX		0x3d

/*
 * A pointer just below zero, such as an error code, is far from any code. Its
 * read may fault as usual, since a program can cause that.
 */
void krx_judge_read(struct pt_regs *regs, unsigned long address)
{
	if (address >= -(unsigned long)SZ_64K)
		return;
	show_regs(regs);
	panic("krx: refused a read of code at %016lx, by %pS", address, (void *)regs->ip);
}
NOKPROBE_SYMBOL(krx_judge_read);

bool krx_handle_failed_compare(struct pt_regs *regs)
{
	unsigned long start = regs->ip - 1 - offsetof(struct compare, limit);
	struct compare check;
	int number;

	if (krx_read_code(&check, (void *)start, sizeof(check)) ||
	    check.limit != (long)krx_limit || memcmp(check.jump, "\x77\xfa", sizeof(check.jump)))
		return false;

	number = check.modrm == CMP_RAX ? 0 : (check.rex & 1) << 3 | (check.modrm & 7);
	krx_judge_read(regs, regs_get_register(regs, pt_regs_offset(regs, number)));
	regs->ip = start + sizeof(check);
	return true;
}
NOKPROBE_SYMBOL(krx_handle_failed_compare);
