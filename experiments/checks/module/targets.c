// SPDX-License-Identifier: GPL-2.0
/* The kernel addresses that a probe can be aimed at, by name. */
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sched/task_stack.h>
#include <linux/string.h>
#include <asm/cpu_entry_area.h>

#include "other_cpu.h"
#include "probes.h"

struct kernel_symbols symbols;

module_param_named(init_task, symbols.init_task, ulong, 0);
module_param_named(text, symbols.text, ulong, 0);
module_param_named(text_end, symbols.text_end, ulong, 0);
module_param_named(entry_text, symbols.entry_text, ulong, 0);
module_param_named(entry_text_end, symbols.entry_text_end, ulong, 0);
module_param_named(exception_table, symbols.exception_table, ulong, 0);
module_param_named(jump_table, symbols.jump_table, ulong, 0);
module_param_named(unused_function, symbols.unused_function, ulong, 0);
module_param_named(entry_wrpkru, symbols.entry_wrpkru, ulong, 0);
module_param_named(compiled_wrpkru, symbols.compiled_wrpkru, ulong, 0);
module_param_named(verw_selector, symbols.verw_selector, ulong, 0);
module_param_named(real_mode_header, symbols.real_mode_header, ulong, 0);
module_param_named(idle_task, symbols.idle_task, ulong, 0);
module_param_named(execmem_alloc, symbols.execmem_alloc, ulong, 0);
module_param_named(execmem_free, symbols.execmem_free, ulong, 0);
module_param_named(set_memory_rox, symbols.set_memory_rox, ulong, 0);
module_param_named(text_poke_copy, symbols.text_poke_copy, ulong, 0);

static unsigned long harmless_word = 0x600dda7a;

static noinline void unused_module_function(void)
{
	pr_info("this function is only there to be read\n");
}

/* The host knows only where the kernel was linked, and KASLR moves it as a whole. */
void slide_symbols(void)
{
	unsigned long slide = (unsigned long)&init_task - symbols.init_task;
	unsigned long *address = (unsigned long *)&symbols;
	int i;

	if (!symbols.init_task)
		return;
	for (i = 0; i < sizeof(symbols) / sizeof(*address); i++)
		if (address[i])
			address[i] += slide;
}

/* Reading the register stands in for whatever leak gives a hidden shadow away. */
unsigned long return_slot_offset(void)
{
	unsigned long offset = SHADOW_OFFSET;

	if (IS_ENABLED(CONFIG_PKK_HIDDEN_SHADOW))
		asm volatile("mov %%dr3, %0" : "=r" (offset));
	return offset;
}

unsigned long direct_map_alias(unsigned long address)
{
	return (unsigned long)__va(slow_virt_to_phys((void *)address));
}

#ifdef CONFIG_X86_64
/* The table above the kernel's image, which is part of it. Its first entry is unused. */
static unsigned long boot_table(void)
{
	u64 entry = read_entry((u64 *)current->mm->pgd + PTRS_PER_PGD - 1);

	return (entry & PTE_PFN_MASK) - phys_base + __START_KERNEL_map;
}

/* The far end of a stack that the other CPU pushes frames on. */
static unsigned long other_cpus_stack(void)
{
	return cpu_online(OTHER_CPU) ? (unsigned long)cpu_entry_stack(OTHER_CPU) : 0;
}
#endif

int find_target(const char *name, unsigned long *address)
{
	/* Just above the canary at the far end, where no frame is. */
	unsigned long stack = (unsigned long)(end_of_stack(current) + 1);
	const struct {
		const char *name;
		unsigned long address;
	} targets[] = {
		{ "data", (unsigned long)&harmless_word },
		{ "code", symbols.unused_function },
		{ "module-code", (unsigned long)unused_module_function },
		{ "exception-table", symbols.exception_table },
		{ "jump-table", symbols.jump_table },
		{ "module-jump-table", (unsigned long)THIS_MODULE->jump_entries },
		{ "stack", stack },
		{ "shadow", stack + return_slot_offset() },
#ifdef CONFIG_X86_64
		{ "return-stub", (unsigned long)return_stub },
		/* An entry that Linux leaves to a hypervisor. */
		{ "page-table", (unsigned long)(current->mm->pgd + pgd_index(GUARD_HOLE_BASE_ADDR)) },
		{ "boot-table", boot_table() },
		{ "other-cpus-stack", other_cpus_stack() },
#endif
		{ "entry-wrpkru", symbols.entry_wrpkru },
		{ "compiled-wrpkru", symbols.compiled_wrpkru },
	};
	size_t alias = str_has_prefix(name, "alias-of-");
	int i;

	for (i = 0; i < ARRAY_SIZE(targets); i++) {
		if (strcmp(name + alias, targets[i].name) || !targets[i].address)
			continue;
		*address = alias ? direct_map_alias(targets[i].address) : targets[i].address;
		return 0;
	}
	return -ENOENT;
}
