// SPDX-License-Identifier: GPL-2.0
/*
 * Gives every kernel stack its shadows, from PKK_SHADOW_OFFSET above it:
 *
 *	| guard | stack | guard | plane 0 | plane 1 | ... | guard |
 */
#include <linux/llist.h>
#include <linux/memblock.h>
#include <linux/mm.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>
#include <asm/cpu_entry_area.h>

#include "internal.h"

static_assert(THREAD_SIZE + PAGE_SIZE == PKK_SHADOW_OFFSET);

#define STACK_PAGES	(THREAD_SIZE / PAGE_SIZE)
#define SHADOW_PAGES	(PKK_SHADOW_PLANES * STACK_PAGES)

/* The entry stack and the IST stacks. */
#define ENTRY_SHADOWS_SIZE \
	(PKK_SHADOW_PLANES * (PAGE_SIZE + PKK_NR_IST_STACKS * EXCEPTION_STKSZ))

static void *entry_shadows[NR_CPUS] __initdata;

static void * __init map_entry_shadow(void *stack, size_t size, void *memory)
{
	size_t plane, offset;

	pkk_hide_boot_shadow(stack, size);
	/* Not cea_set_pte(), which makes supervisor pages: keys ignore those. */
	for (plane = 0; plane < PKK_SHADOW_PLANES; plane++, memory += size)
		for (offset = 0; offset < size; offset += PAGE_SIZE)
			set_pte_vaddr((unsigned long)stack + PKK_PLANE_OFFSET(plane) + offset,
				      pfn_pte(PHYS_PFN(__pa(memory + offset)), PAGE_SHADOW));
	return memory;
}

void __init pkk_map_entry_shadows(unsigned int cpu)
{
	struct cpu_entry_area *cea = get_cpu_entry_area(cpu);
	void *memory = memblock_alloc(ENTRY_SHADOWS_SIZE, PAGE_SIZE);
	void *ist_stacks[] = PKK_IST_STACKS(cea);
	int i;

	BUILD_BUG_ON(ARRAY_SIZE(ist_stacks) != PKK_NR_IST_STACKS);
	if (!memory)
		panic("pkk: no memory for the shadows of the entry stacks");
	entry_shadows[cpu] = memory;

	memory = map_entry_shadow(&cea->entry_stack_page, PAGE_SIZE, memory);
	for (i = 0; i < ARRAY_SIZE(ist_stacks); i++)
		memory = map_entry_shadow(ist_stacks[i], EXCEPTION_STKSZ, memory);
}

/* These shadows were in use before keys could be changed. */
int __init pkk_protect_boot_shadows(void)
{
	int cpu, err;

	for_each_possible_cpu(cpu) {
		err = set_memory_pkey((unsigned long)entry_shadows[cpu],
				      ENTRY_SHADOWS_SIZE / PAGE_SIZE, PKK_KEY_SHADOW);
		if (err)
			return err;
	}
	return set_memory_pkey((unsigned long)init_stack + PKK_SHADOW_OFFSET,
			       SHADOW_PAGES, PKK_KEY_SHADOW);
}

/* __switch_to_asm() finds a task's return address in the shadow of thread.sp. */
void pkk_set_first_return(struct task_struct *task, unsigned long address)
{
	pkk_write_shadow((unsigned long *)(task->thread.sp + PKK_SHADOW_OFFSET), address);
}

/* vm->pages lists the stack's pages and then the shadows'. */
static void release_stack(struct vm_struct *vm)
{
	struct page **pages = vm->pages;
	int i;

	pkk_unmap_hidden_shadow(vm->addr);
	free_vm_area(vm);
	/* Backwards, so that the next stack gets each shadow page in its old place. */
	for (i = STACK_PAGES + SHADOW_PAGES - 1; pages && i >= 0; i--) {
		if (!pages[i])
			continue;
		if (i < STACK_PAGES)
			__free_page(pages[i]);
		else
			pkk_put_shadow_page(pages[i]);
	}
	kfree(pages);
}

static int map_page(pte_t *pte, unsigned long address, void *area)
{
	struct vm_struct *vm = area;
	unsigned long i = (address - (unsigned long)vm->addr) / PAGE_SIZE;

	if (i < STACK_PAGES)
		set_pte_at(&init_mm, address, pte, mk_pte(vm->pages[i], PAGE_KERNEL));
	else if (i > STACK_PAGES)
		set_pte_at(&init_mm, address, pte, mk_pte(vm->pages[i - 1], PAGE_SHADOW));
	return 0;
}

void *pkk_alloc_stack(gfp_t gfp, int node)
{
	const unsigned long size = PKK_LAST_PLANE_OFFSET + THREAD_SIZE;
	struct vm_struct *vm = pkk_get_stack_area(size);
	int i;

	if (!vm)
		return NULL;
	vm->pages = kcalloc(STACK_PAGES + SHADOW_PAGES, sizeof(*vm->pages), GFP_KERNEL);
	if (!vm->pages)
		goto fail;

	for (i = 0; i < STACK_PAGES + SHADOW_PAGES; i++) {
		vm->pages[i] = i < STACK_PAGES ? alloc_pages_node(node, gfp, 0) :
						 pkk_get_shadow_page();
		if (!vm->pages[i])
			goto fail;
	}
	if (apply_to_page_range(&init_mm, (unsigned long)vm->addr, size, map_page, vm) ||
	    pkk_map_hidden_shadow(vm->addr))
		goto fail;
	vm->nr_pages = STACK_PAGES;
	return vm->addr;

fail:
	release_stack(vm);
	return NULL;
}

static LLIST_HEAD(dead_stacks);

static void release_dead_stacks(struct work_struct *work)
{
	struct llist_node *stack, *next;

	llist_for_each_safe(stack, next, llist_del_all(&dead_stacks))
		release_stack(find_vm_area(stack));
	pkk_trim_shadow_pool();
}

static DECLARE_WORK(release_work, release_dead_stacks);

/* RCU callbacks free stacks, and may not sleep. */
void pkk_free_stack(void *stack)
{
	if (llist_add(stack, &dead_stacks))
		schedule_work(&release_work);
}
