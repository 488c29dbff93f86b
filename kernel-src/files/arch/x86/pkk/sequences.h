/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the byte sequences that can write PKRU. Also built on the host, to be fuzzed. */
#ifndef _X86_PKK_SEQUENCES_H
#define _X86_PKK_SEQUENCES_H

#include <linux/types.h>

#define PKK_PAGE_BYTES	4096
/* As many as there are debug registers. */
#define PKK_MAX_SITES	4
/* No sequence and its guard are longer together. */
#define PKK_REACH	24

/**
 * struct pkk_sites - where a page needs watchpoints
 * @count: how many; PKK_MAX_SITES + 1 stands for any larger number
 * @after: for each, the offset that follows a sequence, perhaps in the next page
 */
struct pkk_sites {
	u16 count;
	u16 after[PKK_MAX_SITES];
};

void pkk_find_sites(const u8 *page, struct pkk_sites *sites);
size_t pkk_find_unguarded(const u8 *code, size_t from, size_t to);

#endif /* _X86_PKK_SEQUENCES_H */
