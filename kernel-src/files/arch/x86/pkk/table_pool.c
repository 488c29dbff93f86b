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
#include <linux/sched/mm.h>
#include <linux/workqueue.h>

#include "internal.h"

#define BATCH_ORDER	PMD_ORDER
#define MAX_SPARE	(2 << BATCH_ORDER)
/* For the splits that a refill causes, and for callers that cannot wait for one. */
#define RESERVE		32

/* Free tables, with no reference. Page table isolation needs pairs at the top level. */
static struct {
	struct list_head tables;
	unsigned long count;
} spare[] = {
	{ LIST_HEAD_INIT(spare[0].tables) },
	{ LIST_HEAD_INIT(spare[1].tables) },
};

static DEFINE_RAW_SPINLOCK(pool_lock);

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

static int set_key(struct page *page, int numpages, int key)
{
	int i, err;

	current->thread.pkk.refills_tables = true;
	err = set_memory_pkey((unsigned long)page_address(page), numpages, key);
	current->thread.pkk.refills_tables = false;
	for (i = 0; !err && i < numpages; i++)
		assign_bit(page_to_pfn(page + i), pkk_table_frames, key == PKK_KEY_TABLES);
	return err;
}

static void add_spares(struct page *pages, int numpages, unsigned int order)
{
	int i;

	for (i = 0; i < numpages; i++)
		set_page_count(pages + i, 0);
	for (i = 0; i < numpages; i += 1 << order)
		put_spare(pages + i, order);
}

static bool add_batch(gfp_t gfp, unsigned int batch_order, unsigned int order)
{
	struct page *pages;

	gfp &= ~(__GFP_ACCOUNT | __GFP_ZERO | __GFP_COMP);
	if (batch_order > order)
		gfp = (gfp & ~__GFP_DIRECT_RECLAIM) | __GFP_NOWARN;
	pages = alloc_pages(gfp, batch_order);
	if (!pages)
		return false;
	if (set_key(pages, 1 << batch_order, PKK_KEY_TABLES)) {
		/* Some may have the key by now, and must not be reused with it. */
		if (!set_key(pages, 1 << batch_order, PKK_KEY_DATA))
			__free_pages(pages, batch_order);
		return false;
	}
	split_page(pages, batch_order);
	add_spares(pages, 1 << batch_order, order);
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

/* Gives back what a burst of processes left behind, and restores the reserve. */
static void balance_pool(struct work_struct *work)
{
	unsigned int order;
	struct page *page;

	for (order = 0; order < ARRAY_SIZE(spare); order++) {
		while ((page = take_spare(order, (MAX_SPARE / 2) >> order))) {
			if (set_key(page, 1 << order, PKK_KEY_DATA)) {
				put_spare(page, order);
				break;
			}
			init_page_count(page);
			__free_pages(page, order);
			cond_resched();
		}
	}
	while (READ_ONCE(spare[0].count) < RESERVE && refill(GFP_KERNEL, 0))
		cond_resched();
}

static struct page *take_table(gfp_t gfp, unsigned int order)
{
	struct page *page;

	if (current->thread.pkk.refills_tables || !gfpflags_allow_blocking(gfp)) {
		if (READ_ONCE(spare[order].count) <= RESERVE)
			schedule_work(&balance_work);
		return take_spare(order, 0);
	}
	while (!(page = take_spare(order, order ? 0 : RESERVE)))
		if (!refill(gfp, order))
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
	int i;

	/* No table can come from the pool yet, so a split here makes one of the boot's. */
	if (!frames || !pages ||
	    set_memory_pkey((unsigned long)page_address(pages), 1 << BATCH_ORDER, PKK_KEY_TABLES))
		return -ENOMEM;
	split_page(pages, BATCH_ORDER);
	for (i = 0; i < 1 << BATCH_ORDER; i++)
		__set_bit(page_to_pfn(pages + i), frames);
	add_spares(pages, 1 << BATCH_ORDER, 0);
	pkk_table_frames = frames;
	return 0;
}
