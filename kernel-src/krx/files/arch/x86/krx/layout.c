// SPDX-License-Identifier: GPL-2.0
/* Leaves code one mapping, above krx_limit and a gap. */
#include <linux/mm.h>
#include <linux/set_memory.h>
#include <linux/vmalloc.h>
#include <asm/sections.h>
#include <asm/setup.h>
#include <asm/tlbflush.h>

#include "internal.h"

static int change(int (*set_memory)(unsigned long, int), const void *start, const void *end)
{
	return set_memory((unsigned long)start, PFN_UP(end - start));
}

/* The part of the image that is to be unreadable starts here. */
static void *end_of_image_data(void)
{
	return IS_ENABLED(CONFIG_KRX_SEGMENTS) ? lm_alias(_stext) : _krx_edata;
}

/* All that keeps the image mapped and reserved goes by _brk_end. */
void __init krx_reserve_image(void)
{
	/* The decompressor moved the code away from here. */
	memset((void *)_brk_end, 0, end_of_image_data() - (void *)_brk_end);
	_brk_end = (unsigned long)_end;
}

/* After Linux has made the start of the image read-only. */
void krx_protect_image(void)
{
	void *end = PTR_ALIGN((void *)_krx_ecode, PMD_SIZE);

	/* The gap may hold what the boot loader left of the code, so it is never freed. */
	if (IS_ENABLED(CONFIG_X86_64) && (change(set_memory_nx, _text, _krx_edata) ||
					  change(set_memory_np_noalias, _krx_edata, _stext)))
		panic("krx: cannot protect the kernel's data");
	if (change(set_memory_nx, _etext, end) || change(set_memory_ro, _stext, _krx_ecode) ||
	    change(set_memory_np_noalias, _krx_ecode, end) ||
	    change(set_memory_np_noalias, lm_alias(end_of_image_data()), lm_alias(_end)))
		panic("krx: cannot protect the kernel's code");
}

/* vfree() puts the pages back into the direct map. */
int krx_hide_code(void *start, size_t size)
{
	size_t done;
	int err = 0;

	if (start < (void *)_stext)
		return 0;
	for (done = 0; !err && done < size; done += PAGE_SIZE) {
		struct page *page = vmalloc_to_page(start + done);

		if (!PageHighMem(page))
			err = set_direct_map_invalid_noflush(page);
	}
	flush_tlb_all();
	return err;
}

/* Or its pages would show how a copy of the same module is laid out. */
void krx_erase_code(void *start)
{
	struct vm_struct *area = start < (void *)_stext ? NULL : find_vm_area(start);
	void *end;

	if (!area)
		return;
	end = start + get_vm_area_size(area);
	if (!WARN_ON(change(set_memory_nx, start, end) || change(set_memory_rw, start, end)))
		krx_clear_code(start, end - start);
}
