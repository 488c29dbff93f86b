/* SPDX-License-Identifier: GPL-2.0 */
/* One function a page. Each returns a number, whose bytes may spell a sequence that never runs. */
#include <linux/linkage.h>
#include <asm/page_types.h>

#define CLEAN			0x000057ab
#define SPELLS_WRPKRU		0x00ef010f
#define SPELLS_XRSTOR		0x002fae0f
#define SPELLS_WRPKRU_TOO	0x01ef010f

.macro RETURNING name, number
	.balign PAGE_SIZE, 0xcc
SYM_FUNC_START(\name)
	movl	$\number, %eax
	ret
SYM_FUNC_END(\name)
.endm

	.text

RETURNING clean_page, CLEAN
RETURNING with_wrpkru_page, SPELLS_WRPKRU
RETURNING with_xrstor_page, SPELLS_XRSTOR

/* The file has 0 here. The loader stores the distance from the number to the target. */
RETURNING relocated_page, 0
	.reloc	relocated_page + 1, R_X86_64_PC32, relocated_page + 1 + SPELLS_WRPKRU_TOO

	.balign PAGE_SIZE, 0xcc
