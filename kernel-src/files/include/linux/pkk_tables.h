/* SPDX-License-Identifier: GPL-2.0 */
/* What the paging code tells PKK: its tables come from a pool, and are used in batches. */
#ifndef _LINUX_PKK_TABLES_H
#define _LINUX_PKK_TABLES_H

#include <linux/cleanup.h>
#include <linux/types.h>

struct page;

#ifdef PKK_FINDS_ENTRIES

#include <asm/pkk_tables.h>

extern unsigned long *pkk_table_frames;

struct page *pkk_alloc_table(gfp_t gfp, unsigned int order);
unsigned long pkk_get_table(gfp_t gfp, unsigned int order);
void pkk_free_table(struct page *page, unsigned int order);
void pkk_protect_boot_tables(void);

#define pkk_get_zeroed_table(gfp)	pkk_get_table(gfp, 0)
#define pkk_is_table(page) \
	(pkk_table_frames && test_bit(page_to_pfn(page), pkk_table_frames))

#else

#define pkk_alloc_table		alloc_pages_noprof
#define pkk_get_table		__get_free_pages
#define pkk_get_zeroed_table	get_zeroed_page

static inline bool pkk_is_table(struct page *page) { return false; }
static inline void pkk_free_table(struct page *page, unsigned int order) { }
static inline void pkk_protect_boot_tables(void) { }
static inline void pkk_begin_leaf_batch(void) { }
static inline void pkk_begin_walk_batch(void) { }
static inline void pkk_end_leaf_batch(void) { }
static inline void pkk_end_batch(void) { }

#endif /* PKK_FINDS_ENTRIES */

DEFINE_LOCK_GUARD_0(pkk_leaf_batch, pkk_begin_leaf_batch(), pkk_end_leaf_batch())
DEFINE_LOCK_GUARD_0(pkk_walk_batch, pkk_begin_walk_batch(), pkk_end_batch())

#endif /* _LINUX_PKK_TABLES_H */
