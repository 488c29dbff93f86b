// SPDX-License-Identifier: GPL-2.0
/* What follows a branch to one of the traps that lie among shuffled code. */
#include <linux/panic.h>
#include <linux/ptrace.h>
#include <linux/sched/debug.h>

#include "internal.h"

void krx_refuse_stray_trap(struct pt_regs *regs)
{
	show_regs(regs);
	panic("krx: a branch to a tripwire or a phantom block, at %pS", (void *)regs->ip - 1);
}
