// SPDX-License-Identifier: GPL-2.0
/* Looks for the bytes that could write PKRU, at every offset of some code. */
#include <linux/string.h>

#include "internal.h"

#define SEQUENCE_SIZE	3

/* bt $9, %eax; jnc 1f; ud2; 1: */
static const u8 xrstor_guard[] = { 0x0f, 0xba, 0xe0, 0x09, 0x73, 0x02, 0x0f, 0x0b };

static bool is_wrpkru(const u8 *at)
{
	return at[1] == 0x01 && at[2] == 0xef;
}

static bool is_xrstor(const u8 *at)
{
	return at[1] == 0xae && (at[2] & 0x38) == 0x28 && at[2] < 0xc0;
}

/* All of it must lie in the sequence's page, since the next can be replaced. */
static bool page_holds(const u8 *page, long offset, const u8 *bytes, size_t size)
{
	return offset >= 0 && offset + size <= PAGE_SIZE && !memcmp(page + offset, bytes, size);
}

static bool has_form(const u8 *page, long offset, bool may_enter)
{
	const struct erim_form *form = erim_policy()->forms;

	for (int i = 0; i < ERIM_FORMS; i++, form++)
		if (form->size && (may_enter || !form->is_entrance) &&
		    page_holds(page, offset - form->wrpkru_at, form->bytes, form->size))
			return true;
	return false;
}

static bool has_guard(const u8 *page, long offset)
{
	unsigned int mode, base;

	if (offset + SEQUENCE_SIZE >= PAGE_SIZE)
		return false;
	mode = page[offset + 2] >> 6;
	base = page[offset + 2] & 7;
	offset += SEQUENCE_SIZE;
	if (base == 4)
		base = page[offset++] & 7;
	offset += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
	return page_holds(page, offset, xrstor_guard, sizeof(xrstor_guard));
}

/*
 * Code below 4 GiB can also run in 32-bit mode, where an XRSTOR has another
 * length, and the trusted code behind an entrance another meaning.
 */
static bool is_safe(const u8 *at, unsigned long address, bool at_lock)
{
	long offset = offset_in_page(address);
	bool is_high = address > U32_MAX;

	if (is_wrpkru(at))
		return has_form(at - offset, offset, at_lock && is_high);
	return is_high && has_guard(at - offset, offset);
}

static bool is_sequence(const u8 *at)
{
	return at[0] == 0x0f && (is_wrpkru(at) || is_xrstor(at));
}

/*
 * Of the sequences that start in @page or just before it. It has ERIM_SEAM
 * bytes of code on either side. Returns how many safe ones there are, or -EACCES.
 */
int erim_inspect(const u8 *page, unsigned long address, bool at_lock)
{
	int count = 0;

	for (long i = -ERIM_SEAM; i < (long)PAGE_SIZE; i++) {
		if (!is_sequence(page + i))
			continue;
		if (i < 0 || !is_safe(page + i, address + i, at_lock)) {
			erim_say("address %#lx: an unsafe %s", address + i,
				 is_wrpkru(page + i) ? "wrpkru" : "xrstor");
			return -EACCES;
		}
		count++;
	}
	return count;
}
