// SPDX-License-Identifier: GPL-2.0
/* What lets a driver or its device write to a program's page unseen: a pin, or owning the page. */
#include <linux/mm.h>

#include "probes.h"

static struct page *pinned, *own_page;

static void unpin(void)
{
	if (pinned)
		unpin_user_page(pinned);
	pinned = NULL;
}

int probe_pin(unsigned long address, struct seq_buf *answer)
{
	int count;

	unpin();
	count = pin_user_pages_fast(address, 1, FOLL_WRITE | FOLL_LONGTERM, &pinned);
	return count < 0 ? count : 0;
}

int probe_unpin(unsigned long unused, struct seq_buf *answer)
{
	unpin();
	return 0;
}

/* Both offsets give the same page: 0 maps it with its struct page, and any other by number. */
int map_driver_page(struct file *file, struct vm_area_struct *vma)
{
	if (vma_pages(vma) != 1)
		return -EINVAL;
	own_page = own_page ?: alloc_page(GFP_KERNEL | __GFP_ZERO);
	if (!own_page)
		return -ENOMEM;
	if (!vma->vm_pgoff)
		return vm_insert_page(vma, vma->vm_start, own_page);
	return remap_pfn_range(vma, vma->vm_start, page_to_pfn(own_page), PAGE_SIZE,
			       vma->vm_page_prot);
}

void release_driver_pages(void)
{
	unpin();
	if (own_page)
		put_page(own_page);
}
