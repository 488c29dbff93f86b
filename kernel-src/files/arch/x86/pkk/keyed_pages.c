// SPDX-License-Identifier: GPL-2.0
/* How the pools put a key on a page's alias in the direct map. */
#include <linux/gfp.h>
#include <linux/mm.h>

#include "internal.h"

int pkk_set_alias_key(struct page *page, int numpages, int key)
{
	return set_memory_pkey((unsigned long)page_address(page), numpages, key);
}

/* Makes single pages with @key of a fresh allocation, or gives it up. */
bool pkk_key_and_split(struct page *pages, unsigned int order, int key)
{
	if (pkk_set_alias_key(pages, 1 << order, key)) {
		/* Some may have the key by now, and must not be reused with it. */
		if (!pkk_set_alias_key(pages, 1 << order, PKK_KEY_DATA))
			__free_pages(pages, order);
		return false;
	}
	split_page(pages, order);
	return true;
}
