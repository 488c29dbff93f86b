/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own writes to the page cache end a page's right to run. */
#ifndef _LINUX_PKK_SEAL_H
#define _LINUX_PKK_SEAL_H

#include <linux/mm.h>

#ifdef CONFIG_PKK

void pkk_unseal(struct folio *folio);

static inline bool pkk_is_sealed(const struct folio *folio)
{
	return test_bit(PG_pkk_sealed, &folio->flags);
}

/* If @page is in the page cache, its folio must be locked until after the write. */
static inline void pkk_before_write(struct page *page)
{
	if (pkk_scanning() && unlikely(pkk_is_sealed(page_folio(page))))
		pkk_unseal(page_folio(page));
}

#else

static inline void pkk_before_write(struct page *page) { }

#endif /* CONFIG_PKK */
#endif /* _LINUX_PKK_SEAL_H */
