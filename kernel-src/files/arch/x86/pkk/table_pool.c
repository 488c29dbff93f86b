// SPDX-License-Identifier: GPL-2.0
/*
 * Pages that have the page tables' key. Changing a key flushes every TLB, so
 * they get it a large page at a time, and keep it when they are freed. Unlike
 * a shadow, a table is needed to change a key, and is freed from any context.
 */
#include <linux/bitmap.h>
#include <linux/memblock.h>
#include <linux/memcontrol.h>
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/oom.h>
#include <linux/sched/mm.h>
#include <linux/workqueue.h>

#include "internal.h"

#define BATCH_ORDER	PMD_ORDER
#define MAX_SPARE	(2 << BATCH_ORDER)
/* For the splits that a refill causes, and for callers that cannot wait for one. */
#define RESERVE		32
/* What those callers leave for the splits. */
#define LAST_TABLES	8

/* Free tables, with no reference. Page table isolation needs pairs at the top level. */
static struct {
	struct list_head tables;
	unsigned long count;
} spare[] = {
	{ LIST_HEAD_INIT(spare[0].tables) },
	{ LIST_HEAD_INIT(spare[1].tables) },
};

static DEFINE_RAW_SPINLOCK(pool_lock);
static DEFINE_MUTEX(key_lock);

/* A bit for each frame that has the key. NULL early in the boot. */
unsigned long *pkk_table_frames __ro_after_init;

static void balance_pool(struct work_struct *work);
static DECLARE_WORK(balance_work, balance_pool);

static unsigned long put_spare(struct page *page, unsigned int order)
{
	guard(raw_spinlock_irqsave)(&pool_lock);
	list_add(&page->lru, &spare[order].tables);
	return ++spare[order].count;
}

static struct page *take_spare(unsigned int order, unsigned long leave)
{
	struct page *page;

	guard(raw_spinlock_irqsave)(&pool_lock);
	if (spare[order].count <= leave)
		return NULL;
	page = list_first_entry(&spare[order].tables, struct page, lru);
	list_del(&page->lru);
	spare[order].count--;
	return page;
}

/* One change at a time, so that the last tables are enough for its splits. */
DEFINE_LOCK_GUARD_0(key_change,
		    mutex_lock(&key_lock); current->thread.pkk.refills_tables = true,
		    current->thread.pkk.refills_tables = false; mutex_unlock(&key_lock))

static void add_spares(unsigned long *frames, struct page *pages, int numpages, unsigned int order)
{
	int i;

	for (i = 0; i < numpages; i++) {
		/* A stale lookup in the page cache may hold it for a moment. */
		while (!page_ref_freeze(pages + i, 1))
			cond_resched();
		set_bit(page_to_pfn(pages + i), frames);
	}
	for (i = 0; i < numpages; i += 1 << order)
		put_spare(pages + i, order);
}

static bool add_batch(gfp_t gfp, unsigned int batch_order, unsigned int order)
{
	struct page *pages;

	gfp &= ~(__GFP_ACCOUNT | __GFP_ZERO | __GFP_COMP);
	if (batch_order > order)
		gfp = (gfp & ~__GFP_RECLAIM) | __GFP_NOWARN | __GFP_NOMEMALLOC;
	pages = alloc_pages(gfp, batch_order);
	if (!pages)
		return false;

	guard(key_change)();
	/* Another task may have refilled the pool meanwhile. */
	if (READ_ONCE(spare[order].count) > RESERVE) {
		__free_pages(pages, batch_order);
		return true;
	}
	if (!pkk_key_and_split(pages, batch_order, PKK_KEY_TABLES))
		return false;
	add_spares(pkk_table_frames, pages, 1 << batch_order, order);
	return true;
}

static bool refill(gfp_t gfp, unsigned int order)
{
	int batch_order;

	for (batch_order = BATCH_ORDER; batch_order >= (int)order; batch_order--)
		if (add_batch(gfp, batch_order, order))
			return true;
	return false;
}

/* Comes before any change of a key that takes from the reserve and adds nothing to it. */
static bool restore_reserve(gfp_t gfp)
{
	while (READ_ONCE(spare[0].count) < RESERVE)
		if (!refill(gfp, 0))
			return false;
	return true;
}

static bool release_table(struct page *page, unsigned int order)
{
	int i;

	guard(key_change)();
	if (pkk_set_alias_key(page, 1 << order, PKK_KEY_DATA))
		return false;
	for (i = 0; i < 1 << order; i++)
		clear_bit(page_to_pfn(page + i), pkk_table_frames);
	init_page_count(page);
	__free_pages(page, order);
	return true;
}

/* Restores the reserve, and gives back all but @keep pages of each size. Returns how many. */
static unsigned long trim_pool(gfp_t gfp, unsigned long keep)
{
	unsigned long freed = 0;
	unsigned int order;
	struct page *page;

	for (order = 0; order < ARRAY_SIZE(spare); order++) {
		while (restore_reserve(gfp) && (page = take_spare(order, keep >> order))) {
			if (!release_table(page, order)) {
				put_spare(page, order);
				break;
			}
			freed += 1 << order;
			cond_resched();
		}
	}
	return freed;
}

static void balance_pool(struct work_struct *work)
{
	trim_pool(GFP_KERNEL, MAX_SPARE / 2);
}

/* The last victim's tables may still be here, and nothing else is to die for them. */
static int trim_before_oom(struct notifier_block *block, unsigned long unused, void *freed)
{
	*(unsigned long *)freed += trim_pool(GFP_NOWAIT, 2 * RESERVE);
	return NOTIFY_OK;
}

static struct notifier_block oom_notifier = { .notifier_call = trim_before_oom };

static struct page *take_table(gfp_t gfp, unsigned int order)
{
	bool changes_key = current->thread.pkk.refills_tables;
	struct page *page;

	if (changes_key || !gfpflags_allow_blocking(gfp)) {
		if (READ_ONCE(spare[order].count) <= RESERVE)
			schedule_work(&balance_work);
		return take_spare(order, changes_key ? 0 : LAST_TABLES);
	}
	while (!(page = take_spare(order, order ? 0 : RESERVE)))
		if ((order && !restore_reserve(gfp)) || !refill(gfp, order))
			return NULL;
	return page;
}

/* The table is cleared, and goes back by way of __free_pages(). */
struct page *pkk_alloc_table(gfp_t gfp, unsigned int order)
{
	struct page *page;

	if (!pkk_table_frames)
		return alloc_pages(gfp | __GFP_ZERO, order);
	if (WARN_ON_ONCE(order >= ARRAY_SIZE(spare)))
		return NULL;

	page = take_table(gfp, order);
	if (!page)
		return NULL;
	init_page_count(page);
	if ((gfp & __GFP_ACCOUNT) && memcg_kmem_charge_page(page, gfp, order)) {
		__free_pages(page, order);
		return NULL;
	}
	pkk_clear_entries(page_address(page), PAGE_SIZE << order);
	return page;
}

unsigned long pkk_get_table(gfp_t gfp, unsigned int order)
{
	struct page *page = pkk_alloc_table(gfp, order);

	return page ? (unsigned long)page_address(page) : 0;
}

void pkk_free_table(struct page *page, unsigned int order)
{
	if (put_spare(page, order) > MAX_SPARE >> order)
		schedule_work(&balance_work);
}

int __init pkk_start_table_pool(void)
{
	unsigned long *frames = kvzalloc(bitmap_size(max_pfn), GFP_KERNEL);
	struct page *pages = alloc_pages(GFP_KERNEL, BATCH_ORDER);

	/* No table can come from the pool yet, so a split here makes one of the boot's. */
	if (!frames || !pages || !pkk_key_and_split(pages, BATCH_ORDER, PKK_KEY_TABLES))
		return -ENOMEM;
	add_spares(frames, pages, 1 << BATCH_ORDER, 0);
	pkk_table_frames = frames;
	return register_oom_notifier(&oom_notifier);
}
