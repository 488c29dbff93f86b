// SPDX-License-Identifier: GPL-2.0
/*
 * Shadow stacks that are hidden and not protected, as a baseline. Each lies the
 * same random distance below its stack. Compiled code finds it by adding %dr3
 * to %rsp. Assembly keeps to the protected shadows.
 *
 * For every such distance, nothing else lies that far below a stack: the kernel
 * image has a hole beneath it, the CPUs' entry areas are at the top of their
 * 512 GiB, and the other stacks lie just above a reserved area.
 */
#include <linux/memblock.h>
#include <linux/mm.h>
#include <linux/sched/task.h>
#include <linux/sizes.h>
#include <asm/kaslr.h>
#include <asm/text-patching.h>

#include "internal.h"

#define NEAREST		(32UL * SZ_1G)
#define FARTHEST	(480UL * SZ_1G)
#define STACKS_START	(VMALLOC_START + NEAREST + FARTHEST)

static __always_inline unsigned long hidden_offset(void)
{
	unsigned long offset;

	asm volatile("mov %%dr3, %0" : "=r" (offset));
	return offset;
}

static void * __init map_early(unsigned long address, size_t size)
{
	void *memory = memblock_alloc(size, PAGE_SIZE);
	size_t done;

	if (!memory)
		panic("pkk: no memory for a hidden shadow stack");
	for (done = 0; done < size; done += PAGE_SIZE)
		set_pte_vaddr(address + done, pfn_pte(PHYS_PFN(__pa(memory + done)), PAGE_KERNEL));
	return memory;
}

/* Until here, %dr3 has led to the ordinary shadow of the boot stack. */
static void __init start_hiding(void)
{
	unsigned long random = kaslr_get_random_long(NULL) % (FARTHEST - NEAREST);
	unsigned long offset = -(NEAREST + (random & PAGE_MASK));
	void *shadow = map_early((unsigned long)init_stack + offset, THREAD_SIZE);

	/* Code is the one place in memory that cannot be read. */
	text_poke_early(pkk_after_hidden_offset - sizeof(offset), &offset, sizeof(offset));

	memcpy(shadow, (void *)init_stack + PKK_SHADOW_OFFSET, THREAD_SIZE);
	asm volatile("mov %0, %%dr3" : : "r" (offset) : "memory");
	memzero_explicit(&offset, sizeof(offset));
}

void __init pkk_hide_boot_shadow(void *stack, size_t size)
{
	if (hidden_offset() == PKK_SHADOW_OFFSET)
		start_hiding();
	map_early((unsigned long)stack + hidden_offset(), size);
}

/* The first call comes before there is a second task. */
struct vm_struct *pkk_get_stack_area(unsigned long size)
{
	static struct vm_struct *reserved;
	const void *caller = __builtin_return_address(0);

	if (!reserved)
		reserved = __get_vm_area_caller(FARTHEST, VM_SPARSE, STACKS_START - FARTHEST,
						STACKS_START + PAGE_SIZE, caller);
	if (!reserved)
		return NULL;
	return __get_vm_area_caller(size, VM_SPARSE, STACKS_START, STACKS_START + NEAREST, caller);
}

static int map_new_page(pte_t *pte, unsigned long address, void *unused)
{
	struct page *page = alloc_page(GFP_KERNEL | __GFP_ZERO);

	if (!page)
		return -ENOMEM;
	set_pte_at(&init_mm, address, pte, mk_pte(page, PAGE_KERNEL));
	return 0;
}

int pkk_map_hidden_shadow(void *stack)
{
	return apply_to_page_range(&init_mm, (unsigned long)stack + hidden_offset(), THREAD_SIZE,
				   map_new_page, NULL);
}

/* Only the page tables know these pages, and there may be none yet. */
void pkk_unmap_hidden_shadow(void *stack)
{
	unsigned long start = (unsigned long)stack + hidden_offset();
	struct page *pages[THREAD_SIZE / PAGE_SIZE];
	int i;

	for (i = 0; i < ARRAY_SIZE(pages); i++)
		pages[i] = vmalloc_to_page((void *)start + i * PAGE_SIZE);
	vunmap_range(start, start + THREAD_SIZE);
	for (i = 0; i < ARRAY_SIZE(pages); i++)
		if (pages[i])
			__free_page(pages[i]);
}
