// SPDX-License-Identifier: GPL-2.0
/*
 * Walks the live page tables as the CPU does, and counts the pages that have
 * and that lack the U/S bit and key which their use calls for. A use belongs to
 * a physical page, so that every alias is held to it. The host judges the counts.
 */
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/set_memory.h>
#include <linux/stop_machine.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>
#include <asm/cpu_entry_area.h>
#include <asm/realmode.h>

#include "probes.h"

/* In place of a key: U/S is clear at some level, and the CPU ignores the key. */
#define SUPERVISOR	16
#define UNMAPPED	17
#define ENTRY_BITS	9
#define ADDRESS_BITS	GENMASK_ULL(51, PAGE_SHIFT)
#define LOGGED_PAGES	4
#define LAST_KERNEL_KEY	(IS_ENABLED(CONFIG_PKK_PAGE_TABLES) ? KEY_TABLES : KEY_SHADOW)

enum use { ORDINARY, CODE, SHADOW, ENTRY_DATA, TRAMPOLINE, TABLE };

/* What the programs' entries for a physical page allow, taken together. */
#define WRITABLE	BIT(0)
#define EXECUTABLE	BIT(1)

enum count {
	STACKS, WRITABLE_USER_CODE,
	KERNEL_PAGES_WITH_US, STRAY_SUPERVISOR,
	TABLES_WITH_KEY, TABLES_WITHOUT_KEY,
	CODE_WITH_KEY, CODE_WITHOUT_KEY, STRAY_CODE_KEY, STRAY_EXECUTABLE,
	SHADOW_WITH_KEY, SHADOW_WITHOUT_KEY, STRAY_SHADOW_KEY,
	KERNEL_WITH_OTHER_KEY, USER_WITH_USER_KEY, USER_WITH_KERNEL_KEY,
	NR_COUNTS
};

static const char * const count_names[NR_COUNTS] = {
	"stacks", "writable_user_code",
	"with_us_bit", "stray_supervisor",
	"tables_with_key", "tables_without_key",
	"code_with_key", "code_without_key", "stray_code_key", "stray_executable",
	"shadow_with_key", "shadow_without_key", "stray_shadow_key",
	"kernel_with_other_key", "user_with_user_key", "user_with_kernel_key",
};

struct walk {
	const u64 *top;
	u8 *uses, *user_rights;
	unsigned long nr_frames;
	unsigned long counts[NR_COUNTS];
	unsigned long examples[NR_COUNTS][LOGGED_PAGES];
};

struct mapping {
	unsigned long address, frame;
	unsigned int key;
	bool writable, executable;
};

static u64 *table_at(u64 entry)
{
	return __va(entry & ADDRESS_BITS);
}

static unsigned int top_shift(void)
{
	return pgtable_l5_enabled() ? 48 : 39;
}

static __always_inline bool is_leaf(u64 entry, unsigned int shift)
{
	return shift == PAGE_SHIFT || (entry & _PAGE_PSE);
}

static __always_inline unsigned int effective_key(u64 leaf, bool user_at_every_level)
{
	return user_at_every_level ? (leaf >> _PAGE_BIT_PKEY_BIT0) & 15 : SUPERVISOR;
}

static unsigned int key_at(unsigned long address)
{
	u64 entry = __read_cr3();
	unsigned int shift;
	bool user = true;

	for (shift = top_shift(); ; shift -= ENTRY_BITS) {
		entry = read_entry(table_at(entry) + (address >> shift) % PTRS_PER_PTE);
		if (!(entry & _PAGE_PRESENT))
			return UNMAPPED;
		user &= !!(entry & _PAGE_USER);
		if (is_leaf(entry, shift))
			return effective_key(entry, user);
	}
}

int probe_key(unsigned long address, struct seq_buf *answer)
{
	unsigned int key = key_at(address);

	if (key >= SUPERVISOR)
		return seq_buf_printf(answer, "key=%s", key == UNMAPPED ? "unmapped" : "none");
	return seq_buf_printf(answer, "key=%u", key);
}

static __always_inline void count_if(bool condition, struct walk *walk, enum count count,
				     unsigned long address)
{
	if (!condition)
		return;
	if (walk->counts[count] < LOGGED_PAGES)
		walk->examples[count][walk->counts[count]] = address;
	walk->counts[count]++;
}

static void mark(struct walk *walk, unsigned long start, size_t size, enum use use)
{
	unsigned long address;

	for (address = start & PAGE_MASK; address < start + size; address += PAGE_SIZE) {
		if (key_at(address) != UNMAPPED)
			walk->uses[PHYS_PFN(slow_virt_to_phys((void *)address))] = use;
		else
			count_if(use == SHADOW, walk, SHADOW_WITHOUT_KEY, address);
	}
}

static void mark_shadow_of(struct walk *walk, void *stack, size_t size)
{
	int plane;

	walk->counts[STACKS]++;
	for (plane = 0; plane < SHADOW_PLANES; plane++)
		mark(walk, (unsigned long)stack + SHADOW_OFFSET + plane * THREAD_SIZE, size, SHADOW);
}

static void mark_cpu(struct walk *walk, int cpu)
{
	struct task_struct *(*idle_task_of)(int cpu) = (void *)symbols.idle_task;
	void *irq_stack_top = per_cpu(pcpu_hot.hardirq_stack_ptr, cpu) + 8;
	struct cpu_entry_area *area = get_cpu_entry_area(cpu);

	mark(walk, (unsigned long)per_cpu_ptr(&cpu_tss_rw, cpu), PAGE_SIZE, ENTRY_DATA);
	mark_shadow_of(walk, idle_task_of(cpu)->stack, THREAD_SIZE);
	mark_shadow_of(walk, irq_stack_top - IRQ_STACK_SIZE, IRQ_STACK_SIZE);
	mark_shadow_of(walk, &area->entry_stack_page, PAGE_SIZE);
	mark_shadow_of(walk, area->estacks.DF_stack, EXCEPTION_STKSZ);
	mark_shadow_of(walk, area->estacks.NMI_stack, EXCEPTION_STKSZ);
	mark_shadow_of(walk, area->estacks.DB_stack, EXCEPTION_STKSZ);
	mark_shadow_of(walk, area->estacks.MCE_stack, EXCEPTION_STKSZ);
}

static void mark_tables(struct walk *walk, const u64 *table, unsigned int shift)
{
	u8 *use = &walk->uses[PHYS_PFN(__pa(table))];
	int i;

	if (*use == TABLE)
		return;
	*use = TABLE;
	for (i = 0; shift > PAGE_SHIFT && i < PTRS_PER_PTE; i++) {
		u64 entry = read_entry(table + i);

		if ((entry & _PAGE_PRESENT) && !is_leaf(entry, shift))
			mark_tables(walk, table_at(entry), shift - ENTRY_BITS);
	}
}

static void mark_uses(struct walk *walk)
{
	struct real_mode_header *real_mode = *(void **)symbols.real_mode_header;
	struct module_memory *module_code = &THIS_MODULE->mem[MOD_TEXT];
	struct task_struct *process, *thread;
	int cpu;

	mark(walk, symbols.verw_selector, 1, ENTRY_DATA);
	mark(walk, symbols.text, symbols.text_end - symbols.text, CODE);
	mark(walk, (unsigned long)module_code->base, module_code->size, CODE);
	/* Starts the other CPUs, and shares its pages with data. */
	mark(walk, (unsigned long)__va(real_mode->text_start),
	     real_mode->ro_end - real_mode->text_start, TRAMPOLINE);

	/* The boot CPU's idle task is init_task. */
	for_each_online_cpu(cpu)
		mark_cpu(walk, cpu);
	for_each_process_thread(process, thread)
		if (thread->stack)
			mark_shadow_of(walk, thread->stack, THREAD_SIZE);

	mark_tables(walk, table_at(__read_cr3()), top_shift());
	for_each_process(process) {
		if (!process->mm)
			continue;
		mark_tables(walk, (u64 *)process->mm->pgd, top_shift());
		mark_tables(walk, (u64 *)user_mode_tables(process->mm), top_shift());
	}
}

static __always_inline bool may_be_supervisor(const struct mapping *page, enum use use)
{
	if (page->address - CPU_ENTRY_AREA_BASE < P4D_SIZE)
		return !SHADOW_OFFSET || use != SHADOW;
	return use == ENTRY_DATA;
}

/* Pooled shadows and those of cached stacks keep their key, but no other page may. */
static __always_inline bool may_be_spare_shadow(struct walk *walk, const struct mapping *page)
{
	struct page *frame = pfn_to_page(page->frame);

	return page->frame < walk->nr_frames && page_ref_count(frame) == 1 &&
	       !PageSlab(frame) && !frame->mapping &&
	       key_at((unsigned long)page_address(frame)) == KEY_SHADOW;
}

static void add_user_rights(struct walk *walk, const struct mapping *page)
{
	u8 *rights = &walk->user_rights[page->frame];

	if (*rights == (WRITABLE | EXECUTABLE))
		return;
	*rights |= (page->writable ? WRITABLE : 0) | (page->executable ? EXECUTABLE : 0);
	count_if(*rights == (WRITABLE | EXECUTABLE), walk, WRITABLE_USER_CODE, page->address);
}

static __always_inline void count_page(struct walk *walk, const struct mapping *page)
{
	enum use use = page->frame < walk->nr_frames ? walk->uses[page->frame] : ORDINARY;
	unsigned long at = page->address;
	unsigned int key = page->key;

	if (at < TASK_SIZE_MAX) {
		count_if(true, walk, key >= FIRST_USER_KEY && key != SUPERVISOR ?
			 USER_WITH_USER_KEY : USER_WITH_KERNEL_KEY, at);
		if (page->frame < walk->nr_frames)
			add_user_rights(walk, page);
		return;
	}

	count_if(key != SUPERVISOR, walk, KERNEL_PAGES_WITH_US, at);
	count_if(key == SUPERVISOR && !may_be_supervisor(page, use), walk, STRAY_SUPERVISOR, at);
	count_if(key > LAST_KERNEL_KEY && key != SUPERVISOR, walk, KERNEL_WITH_OTHER_KEY, at);
	count_if(use == TABLE, walk, key == KEY_TABLES ? TABLES_WITH_KEY : TABLES_WITHOUT_KEY, at);

	count_if(use == CODE, walk, key == KEY_CODE ? CODE_WITH_KEY : CODE_WITHOUT_KEY, at);
	count_if(use != CODE && key == KEY_CODE, walk, STRAY_CODE_KEY, at);
	count_if(use != CODE && use != TRAMPOLINE && page->executable, walk, STRAY_EXECUTABLE, at);

	count_if(use == SHADOW, walk, key == KEY_SHADOW ? SHADOW_WITH_KEY : SHADOW_WITHOUT_KEY, at);
	count_if(use != SHADOW && key == KEY_SHADOW && !may_be_spare_shadow(walk, page),
		 walk, STRAY_SHADOW_KEY, at);
}

static void walk_table(struct walk *walk, const u64 *table, size_t entries, unsigned int shift,
		       unsigned long base, bool user_so_far, bool executable_so_far)
{
	unsigned long index, offset;

	for (index = 0; index < entries; index++) {
		unsigned long address = sign_extend64(base | index << shift,
						      top_shift() + ENTRY_BITS - 1);
		u64 entry = read_entry(table + index);
		bool user = user_so_far && (entry & _PAGE_USER);
		bool executable = executable_so_far && !(entry & _PAGE_NX);

		if (!(entry & _PAGE_PRESENT))
			continue;
		if (!is_leaf(entry, shift)) {
			walk_table(walk, table_at(entry), PTRS_PER_PTE, shift - ENTRY_BITS, address,
				   user, executable);
			continue;
		}
		for (offset = 0; offset < BIT(shift); offset += PAGE_SIZE) {
			struct mapping page = {
				.address = address + offset,
				.frame = PHYS_PFN((entry & GENMASK_ULL(51, shift)) + offset),
				.key = effective_key(entry, user),
				.writable = entry & _PAGE_RW,
				.executable = executable,
			};

			count_page(walk, &page);
		}
	}
}

static int walk_own_tables(void *data)
{
	struct walk *walk = data;

	mark_uses(walk);
	walk_table(walk, walk->top, PTRS_PER_PGD, top_shift(), 0, true, true);
	return 0;
}

static int walk_every_user_half(void *walk)
{
	struct task_struct *process;

	for_each_process(process)
		if (process->mm)
			walk_table(walk, (u64 *)user_mode_tables(process->mm), PTRS_PER_PGD / 2,
				   top_shift(), 0, true, true);
	return 0;
}

/* A dead task's stack and a module's start-up code are freed by RCU callbacks and work items. */
static void finish_deferred_frees(void)
{
	rcu_barrier();
	rcu_barrier();
	__flush_workqueue(system_wq);
}

static int report_walk(cpu_stop_fn_t walker, struct seq_buf *answer)
{
	struct walk walk = {
		.top = (u64 *)current->mm->pgd,
		.nr_frames = PHYS_PFN(__pa(high_memory - 1)) + 1,
	};
	int i, j, err;

	walk.uses = vzalloc(2 * walk.nr_frames);
	if (!walk.uses)
		return -ENOMEM;
	walk.user_rights = walk.uses + walk.nr_frames;
	finish_deferred_frees();
	err = stop_machine(walker, &walk, cpumask_of(raw_smp_processor_id()));
	vfree(walk.uses);

	for (i = 0; i < NR_COUNTS; i++) {
		seq_buf_printf(answer, "%s%s=%lu", i ? " " : "", count_names[i], walk.counts[i]);
		for (j = 0; j < LOGGED_PAGES && walk.examples[i][j]; j++)
			pr_info("probe: %s: %016lx\n", count_names[i], walk.examples[i][j]);
	}
	return err;
}

int probe_walk(unsigned long unused, struct seq_buf *answer)
{
	return report_walk(walk_own_tables, answer);
}

int probe_walk_programs(unsigned long unused, struct seq_buf *answer)
{
	return report_walk(walk_every_user_half, answer);
}

/* The walk's own control: one wrong mapping of each kind, which nothing touches. */
int probe_walk_damaged(unsigned long unused, struct seq_buf *answer)
{
	static const pteval_t flips[] = {
		_PAGE_USER,
		_PAGE_NX,
		(pteval_t)KEY_CODE << _PAGE_BIT_PKEY_BIT0,
		(pteval_t)KEY_SHADOW << _PAGE_BIT_PKEY_BIT0,
		(pteval_t)FIRST_USER_KEY << _PAGE_BIT_PKEY_BIT0,
	};
	void *pages = vmalloc(ARRAY_SIZE(flips) * PAGE_SIZE);
	unsigned int level;
	int i, err;

	if (!pages)
		return -ENOMEM;
	for (i = 0; i < ARRAY_SIZE(flips); i++)
		lookup_address((unsigned long)pages + i * PAGE_SIZE, &level)->pte ^= flips[i];
	err = probe_walk(unused, answer);
	vfree(pages);
	return err;
}

static bool is_in_large_page(unsigned long address)
{
	unsigned int level;

	return lookup_address(address, &level) && level != PG_LEVEL_4K;
}

/* Changes one page inside a large page of the direct map, and back. The split stays. */
int probe_split(unsigned long unused, struct seq_buf *answer)
{
	unsigned long block = __get_free_pages(GFP_KERNEL, PMD_ORDER);
	bool was_large;
	int err;

	if (!block)
		return -ENOMEM;
	was_large = is_in_large_page(block);
	err = set_memory_uc(block, 1) ?: set_memory_wb(block, 1);
	seq_buf_printf(answer, "split=%d", was_large && !is_in_large_page(block));
	free_pages(block, PMD_ORDER);
	return err;
}
