// SPDX-License-Identifier: GPL-2.0
/*
 * Protection keys for the kernel (PKK), after Gravani, Hedayati, Criswell and
 * Scott, "Fast Intra-kernel Isolation and Security with IskiOS", RAID 2021.
 *
 * Keys apply only to pages whose U/S bit is set, so kernel pages have it too,
 * and PKRU is all that keeps user programs out of them.
 */
#include <linux/cpufeature.h>
#include <linux/cpumask.h>
#include <linux/export.h>
#include <linux/kernel.h>
#include <linux/processor.h>
#include <linux/string_choices.h>
#include <asm/cmdline.h>
#include <asm/nospec-branch.h>
#include <asm/pkk_vermagic.h>

#include "scan.h"

#if PKK_STACK_ORDER
#define INLINING	__stringify(CONFIG_PKK_INLINE_THRESHOLD)
#else
#define INLINING	"default"
#endif

DEFINE_STATIC_KEY_FALSE(pkk_scan_key);
EXPORT_SYMBOL(pkk_scan_key);

static bool scan_wanted __initdata = !IS_ENABLED(CONFIG_PKK_OVER_PTI);

static int __init parse_scan(char *arg)
{
	if (IS_ENABLED(CONFIG_PKK_OVER_PTI)) {
		pr_warn("pkk.scan has no effect: this kernel relies on page table isolation\n");
		return 0;
	}
	return kstrtobool(arg, &scan_wanted);
}
early_param("pkk.scan", parse_scan);

void __init pkk_early_init(void)
{
	/* Either would lock the kernel out of its own pages. */
	setup_clear_cpu_cap(X86_FEATURE_SMEP);
	setup_clear_cpu_cap(X86_FEATURE_SMAP);
}

/* What entry code touches under the user's PKRU, besides cpu_entry_area. */
static int __init exempt_entry_data(void)
{
	int cpu, err;

	for_each_possible_cpu(cpu) {
		err = set_memory_supervisor((unsigned long)&per_cpu(cpu_tss_rw, cpu), 1);
		if (err)
			return err;
	}
	return set_memory_supervisor((unsigned long)&x86_verw_sel, 1);
}

static void __init start_scan(void)
{
	if (!scan_wanted) {
		pr_warn("user code is not scanned, so any program can open the kernel's keys\n");
		return;
	}
	if (!(__supported_pte_mask & _PAGE_NX))
		panic("pkk: the scan of user code needs the CPU's NX bit");
	static_branch_enable(&pkk_scan_key);
}

#define IF_ON(option, word)	__PASTE(WORD_IF_, IS_ENABLED(CONFIG_PKK_##option))(" " word "=on")
#define WORD_IF_1(word)		word
#define WORD_IF_0(...)

static void __init log_protections(void)
{
	pr_notice("keys=on smap=on smep=%s xom=%s shadow-stack=%s swo=%s inline=%s scan=%s%s\n",
		  IS_ENABLED(CONFIG_PKK_OVER_PTI) ? "nx" : str_on_off(IS_ENABLED(CONFIG_PKK_SMEP)),
		  str_on_off(pkk_code_key_bits()),
		  str_on_off(IS_ENABLED(CONFIG_PKK_SHADOW_STACK)),
		  str_on_off(IS_ENABLED(CONFIG_PKK_SHADOW_SWO)), INLINING,
		  str_on_off(scan_wanted),
		  IF_ON(OVER_PTI, "over-pti")
		  IF_ON(TRAP_PADS, "pads")
		  IF_ON(CALLEE_SAVES, "callee-saves")
		  IF_ON(SHADOW_LFO, "lfo")
		  IF_ON(HIDDEN_SHADOW, "hidden")
		  IF_ON(SAVE_ONCE, "save-once")
		  IF_ON(SHARED_WRITES, "shared-writes")
		  PKK_VERMAGIC_PLANES
		  IF_ON(ENTRY_SKIP, "entry-skip")
		  IF_ON(SPARE_KEYS, "spare-keys")
		  IF_ON(PAGE_TABLES, "pt")
		  IF_ON(INTERRUPT_STATE, "irq"));
	if (IS_ENABLED(CONFIG_PKK_HIDDEN_SHADOW))
		pr_warn("the shadow stack is only hidden, so whoever finds it can write to it\n");
}

static int __init pkk_init(void)
{
	if (!boot_cpu_has(X86_FEATURE_PKU) || !boot_cpu_has(X86_FEATURE_OSPKE) ||
	    cmdline_find_option_bool(boot_command_line, "nopku"))
		panic("pkk: the command line turns protection keys off, and this kernel needs them");

	if (pkk_scan_kernel_image() || exempt_entry_data() || pkk_protect_kernel_code() ||
	    pkk_protect_boot_shadows() || pkk_start_table_pool())
		panic("pkk: cannot put keys on the kernel's pages");
	if (IS_ENABLED(CONFIG_PKK_OVER_PTI))
		pkk_shut_user_tables();
	else
		start_scan();
	if (pkk_make_cpu_tables())
		panic("pkk: cannot give each CPU its own page tables");
	if (pkk_make_frame_backups())
		panic("pkk: no memory for the backups of interrupt frames");
	log_protections();
	return 0;
}

/* After the last patch by text_poke_early(), and before any user program. */
early_initcall(pkk_init);
