// SPDX-License-Identifier: GPL-2.0
/*
 * The sites of sealed pages that have some. There are few such pages, but every
 * process runs the loader's. A page cannot change without being sealed anew,
 * which replaces its entry. All callers hold the folio's lock.
 */
#include <linux/spinlock.h>

#include "scan.h"

static DEFINE_SPINLOCK(lock);

static struct entry {
	struct page *page;
	struct pkk_sites sites;
} entries[64];

static struct entry *entry_of(struct page *page)
{
	return &entries[page_to_pfn(page) % ARRAY_SIZE(entries)];
}

void pkk_scan_sealed_page(struct page *page, struct pkk_sites *sites)
{
	struct entry *entry = entry_of(page);

	pkk_scan_page(page, sites);

	guard(spinlock)(&lock);
	if (sites->count || entry->page == page)
		*entry = (struct entry){ page, *sites };
}

void pkk_get_sealed_sites(struct page *page, struct pkk_sites *sites)
{
	struct entry *entry = entry_of(page);

	scoped_guard(spinlock, &lock) {
		if (entry->page == page) {
			*sites = entry->sites;
			return;
		}
	}
	pkk_scan_sealed_page(page, sites);
}
