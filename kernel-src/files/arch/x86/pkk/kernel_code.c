// SPDX-License-Identifier: GPL-2.0
/*
 * Ring 3 can run kernel code from any byte. The build sees to it that every
 * WRPKRU and XRSTOR there has a guard, but relocation, patching and JITs can
 * make more. A page with one of those becomes a supervisor page before it can
 * run: out of ring 3's reach, but also without its key, and so readable.
 *
 * Over page table isolation all code is out of reach, and none is scanned.
 */
#include <linux/minmax.h>
#include <linux/uaccess.h>
#include <asm/sections.h>
#include <asm/text-patching.h>

#include "scan.h"

#define CHUNK	256

/* A write that is about to be made: @size bytes, or with @fill the first one as often. */
struct patch {
	unsigned long address;
	const u8 *bytes;
	size_t size;
	bool fill;
};

static int hide_page(unsigned long address)
{
	unsigned int level;
	pte_t *entry = lookup_address(address, &level);

	if (!entry || !(pte_flags(*entry) & _PAGE_USER))
		return 0;

	pr_warn("unguarded WRPKRU or XRSTOR at %pS: its page is now a supervisor page\n",
		(void *)address);
	pkk_count(PKK_SUPERVISOR_CODE_PAGES);
	return set_memory_supervisor_noalias(address & PAGE_MASK, 1);
}

static int hide_unguarded(const u8 *code, size_t size, unsigned long address)
{
	size_t offset;
	int err = 0;

	for (offset = 0; !err && (offset = pkk_find_unguarded(code, offset, size)) < size; offset++)
		err = hide_page(address + offset);
	return err;
}

static void read_code(u8 *copy, unsigned long address, size_t size, const struct patch *patch)
{
	size_t i, part;

	for (i = 0; i < size; i += part) {
		part = min(size - i, PAGE_SIZE - offset_in_page(address + i));
		/* What is not mapped cannot be a part of an instruction. */
		if (pkk_copy_code_nofault(copy + i, (void *)address + i, part))
			memset(copy + i, 0, part);
	}
	for (i = 0; patch && i < size; i++)
		if (address + i - patch->address < patch->size)
			copy[i] = patch->bytes[patch->fill ? 0 : address + i - patch->address];
}

static int scan(unsigned long start, size_t size, const struct patch *patch)
{
	unsigned long address, end = start + size;
	int err = 0;

	if (IS_ENABLED(CONFIG_PKK_OVER_PTI))
		return 0;

	/* The range may complete a sequence that starts before it, or hold its guard. */
	for (address = start - PKK_REACH; !err && address < end; address += CHUNK) {
		size_t part = min_t(size_t, end - address, CHUNK);
		u8 copy[CHUNK + PKK_REACH];

		read_code(copy, address, part + PKK_REACH, patch);
		err = hide_unguarded(copy, part, address);
		memzero_explicit(copy, sizeof(copy));
	}
	return err;
}

int pkk_scan_new_code(unsigned long addr, int numpages)
{
	return scan(addr, numpages * PAGE_SIZE, NULL);
}

void pkk_scan_patch(void *addr, const u8 *bytes, size_t size, bool fill)
{
	struct patch patch = { (unsigned long)addr, bytes, size, fill };

	if (scan(patch.address, size, &patch))
		panic("pkk: cannot take the code at %pS out of ring 3's reach", addr);
}

/* A kprobe would part a sequence from its guard, by moving the one or overwriting the other. */
bool pkk_may_probe(void *addr, const u8 *insn, size_t size)
{
	static const u8 int3 = INT3_INSN_OPCODE;
	struct patch patch = { (unsigned long)addr, &int3, 1 };
	u8 copy[2 * PKK_REACH] = { };
	bool allowed;

	memcpy(copy, insn, size);
	allowed = pkk_find_unguarded(copy, 0, size) == size;
	read_code(copy, patch.address - PKK_REACH, sizeof(copy), &patch);
	allowed &= pkk_find_unguarded(copy, 0, PKK_REACH) == PKK_REACH;
	memzero_explicit(copy, sizeof(copy));
	if (!allowed)
		pr_warn("refused: a probe at %pS would undo the guard of a WRPKRU or XRSTOR\n", addr);
	return allowed;
}

/* After relocation and the alternatives, while the code is still readable. */
int __init pkk_scan_kernel_image(void)
{
	if (IS_ENABLED(CONFIG_PKK_OVER_PTI))
		return 0;
	return hide_unguarded(_text, _etext - _text, (unsigned long)_text);
}
