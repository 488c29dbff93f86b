// SPDX-License-Identifier: GPL-2.0
/*
 * The bound that BNDCU checks. A program can change %bnd0, and so can XRSTOR,
 * so it is loaded anew on each entry and after each XRSTOR.
 */
#include <linux/export.h>
#include <linux/init.h>
#include <asm/fpu/api.h>
#include <asm/insn-eval.h>
#include <asm/insn.h>
#include <asm/krx_asm.h>
#include <asm/msr.h>

#include "internal.h"

#define BNDCFG_ENABLE		BIT(0)
/* Or each branch without a BND prefix would clear the bounds. */
#define BNDCFG_PRESERVE		BIT(1)

__visible struct {
	u64 lower, complement_of_upper;
} krx_bounds __ro_after_init;

static bool has_mpx(void)
{
	return boot_cpu_has(X86_FEATURE_MPX) && boot_cpu_has(X86_FEATURE_XSAVE) &&
	       cpu_has_xfeatures(XFEATURE_MASK_BNDREGS | XFEATURE_MASK_BNDCSR, NULL);
}

/* On each CPU, as soon as XCR0 is set. */
void krx_enable_mpx(void)
{
	if (!has_mpx())
		return;
	if (!krx_bounds.complement_of_upper)
		krx_bounds.complement_of_upper = ~(u64)krx_limit;
	wrmsrl(MSR_IA32_BNDCFGS, BNDCFG_ENABLE | BNDCFG_PRESERVE);
	asm volatile(ASM_KRX_LOAD_BOUNDS : : : "memory");
}

/* Without MPX, its instructions do nothing. */
void __init krx_require_mpx(void)
{
	if (!has_mpx())
		panic("krx: this kernel needs a CPU with MPX, and would be unprotected here");
}

bool krx_handle_failed_bndcu(struct pt_regs *regs)
{
	struct insn insn;

	if (user_mode(regs) || insn_decode_kernel(&insn, krx_peek(regs->ip)))
		return false;
	/* For a register, this gives its value. */
	krx_judge_read(regs, (unsigned long)insn_get_addr_ref(&insn, regs));
	regs->ip += insn.length;
	return true;
}
