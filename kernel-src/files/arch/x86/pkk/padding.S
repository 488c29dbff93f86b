/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The address of a string or a variable can spell WRPKRU or XRSTOR in the code
 * that uses it. This moves the data that is linked after it, by whole pages so
 * that no alignment undoes the move.
 */
#include <asm/page_types.h>

	.section .rodata
	.skip PADDING_PAGES * PAGE_SIZE
	.data
	.skip PADDING_PAGES * PAGE_SIZE
	.bss
	.skip PADDING_PAGES * PAGE_SIZE
