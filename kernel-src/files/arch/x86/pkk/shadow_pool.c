// SPDX-License-Identifier: GPL-2.0
/*
 * Pages whose alias in the direct map has the shadow stack's key. Changing a
 * key flushes every TLB and can split a large page, so it is done for many
 * pages at a time and not for each fork().
 */
#include <linux/gfp.h>
#include <linux/list.h>
#include <linux/mm.h>
#include <linux/spinlock.h>

#include "internal.h"

/* One large page of the direct map, which then need not be split. */
#define BATCH_ORDER	PMD_ORDER
#define MAX_SPARE_PAGES	(2 << BATCH_ORDER)

static DEFINE_SPINLOCK(pool_lock);
static LIST_HEAD(spare_pages);
static unsigned long nr_spare_pages;

void pkk_put_shadow_page(struct page *page)
{
	guard(spinlock)(&pool_lock);
	list_add(&page->lru, &spare_pages);
	nr_spare_pages++;
}

static struct page *take_spare_page(unsigned long leave)
{
	struct page *page;

	guard(spinlock)(&pool_lock);
	if (nr_spare_pages <= leave)
		return NULL;
	page = list_first_entry(&spare_pages, struct page, lru);
	list_del(&page->lru);
	nr_spare_pages--;
	return page;
}

static bool add_batch(unsigned int order)
{
	gfp_t gfp = GFP_KERNEL | __GFP_ZERO | (order ? __GFP_NORETRY | __GFP_NOWARN : 0);
	struct page *pages = alloc_pages(gfp, order);
	int i;

	if (!pages || !pkk_key_and_split(pages, order, PKK_KEY_SHADOW))
		return false;
	for (i = 0; i < 1 << order; i++)
		pkk_put_shadow_page(pages + i);
	return true;
}

struct page *pkk_get_shadow_page(void)
{
	int order = BATCH_ORDER;
	struct page *page;

	while (!(page = take_spare_page(0)) && order >= 0)
		if (!add_batch(order))
			order--;
	return page;
}

/* Gives back what a burst of threads left behind. */
void pkk_trim_shadow_pool(void)
{
	struct page *page;

	while ((page = take_spare_page(MAX_SPARE_PAGES))) {
		if (pkk_set_alias_key(page, 1, PKK_KEY_DATA)) {
			pkk_put_shadow_page(page);
			return;
		}
		__free_page(page);
		cond_resched();
	}
}
