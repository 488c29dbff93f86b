// SPDX-License-Identifier: GPL-2.0
/*
 * WRPKRU is 0F 01 EF, and XRSTOR is 0F AE with a memory operand and 5 in its
 * reg field. Either counts at any offset. In 64-bit code, no prefix changes
 * where it ends.
 */
#include <linux/string.h>
#include <linux/unaligned.h>

#include "sequences.h"

#define ESCAPE		0x0f
#define WRPKRU_GROUP	0x01
#define WRPKRU_MODRM	0xef
#define XRSTOR_GROUP	0xae
#define WRPKRU_SIZE	3

#define EACH_BYTE(byte)	(0x0101010101010101ULL * (byte))

/* A SIB byte matters only by whether it names a base register. */
#define SIB_WITH_BASE	0x00
#define SIB_NO_BASE	0x05

static bool is_xrstor_modrm(u8 modrm)
{
	return modrm < 0xc0 && (modrm & 0x38) == 0x28;
}

/* The ModRM byte and all that follows it. */
static size_t operand_size(u8 modrm, u8 sib)
{
	bool has_sib = (modrm & 7) == 4;
	u8 base = (has_sib ? sib : modrm) & 7;

	switch (modrm >> 6) {
	case 0:
		return 1 + has_sib + (base == 5 ? 4 : 0);
	case 1:
		return 1 + has_sib + 1;
	default:
		return 1 + has_sib + 4;
	}
}

static bool is_wrpkru(const u8 *code)
{
	return code[1] == WRPKRU_GROUP && code[2] == WRPKRU_MODRM;
}

static bool is_xrstor(const u8 *code)
{
	return code[1] == XRSTOR_GROUP && is_xrstor_modrm(code[2]);
}

/* Sets the top bit of some byte if, and only if, a byte of @word is zero. */
static u64 zero_bytes(u64 word)
{
	return (word - EACH_BYTE(1)) & ~word;
}

/* The first offset in [@from, @to) with a sequence, or @to. Reads up to @code[@to + 1]. */
static size_t next_sequence(const u8 *code, size_t from, size_t to)
{
	while (from < to) {
		size_t end = to;

		for (; to - from >= 8; from += 8) {
			u64 first = get_unaligned((const u64 *)(code + from)) ^ EACH_BYTE(ESCAPE);
			u64 second = get_unaligned((const u64 *)(code + from + 1));
			u64 wrpkru = zero_bytes(first | (second ^ EACH_BYTE(WRPKRU_GROUP)));
			u64 xrstor = zero_bytes(first | (second ^ EACH_BYTE(XRSTOR_GROUP)));

			if ((wrpkru | xrstor) & EACH_BYTE(0x80)) {
				end = from + 8;
				break;
			}
		}
		for (; from < end; from++) {
			const u8 *at = code + from;

			if (*at == ESCAPE && (is_wrpkru(at) || is_xrstor(at)))
				return from;
		}
	}
	return to;
}

/* 1: or $0xffff, %eax; wrpkru; cmp $0xffff, %ax; jne 1b. From any byte, it ends shut. */
static bool is_masked(const u8 *page, size_t offset)
{
	static const u8 mask[] = { 0x0d, 0xff, 0xff, 0x00, 0x00 };
	static const u8 checks[][6] = {
		{ 0x66, 0x83, 0xf8, 0xff, 0x75, 0xf2 },
		{ 0x66, 0x3d, 0xff, 0xff, 0x75, 0xf2 },
	};
	const u8 *check = page + offset + WRPKRU_SIZE;

	if (offset < sizeof(mask) || offset + WRPKRU_SIZE + sizeof(checks[0]) > PKK_PAGE_BYTES)
		return false;
	return !memcmp(page + offset - sizeof(mask), mask, sizeof(mask)) &&
	       (!memcmp(check, checks[0], sizeof(checks[0])) ||
		!memcmp(check, checks[1], sizeof(checks[1])));
}

static void add_site(struct pkk_sites *sites, size_t after)
{
	int i;

	if (sites->count > PKK_MAX_SITES)
		return;
	for (i = 0; i < sites->count; i++)
		if (sites->after[i] == after)
			return;
	if (sites->count < PKK_MAX_SITES)
		sites->after[sites->count] = after;
	sites->count++;
}

#ifdef CONFIG_IA32_EMULATION
/* Whether the instruction may have an address-size prefix, perhaps in the page before. */
static bool may_have_short_address(const u8 *page, size_t modrm)
{
	static const u8 other_prefixes[] = {
		0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0xf0, 0xf2, 0xf3
	};
	size_t start = modrm < 2 ? 0 : modrm - 2;

	while (start && memchr(other_prefixes, page[start - 1], sizeof(other_prefixes)))
		start--;
	return !start || page[start - 1] == 0x67;
}

/* In 32-bit code that prefix selects the operands of the 8086. */
static void add_short_xrstor(struct pkk_sites *sites, const u8 *page, size_t modrm)
{
	size_t displacement = page[modrm] >> 6;

	if (!displacement && (page[modrm] & 7) == 6)
		displacement = 2;
	if (may_have_short_address(page, modrm))
		add_site(sites, modrm + 1 + displacement);
}
#else
static void add_short_xrstor(struct pkk_sites *sites, const u8 *page, size_t modrm) { }
#endif

static void add_xrstor(struct pkk_sites *sites, const u8 *page, size_t modrm)
{
	add_short_xrstor(sites, page, modrm);
	if (modrm + 1 < PKK_PAGE_BYTES) {
		add_site(sites, modrm + operand_size(page[modrm], page[modrm + 1]));
	} else {
		add_site(sites, modrm + operand_size(page[modrm], SIB_WITH_BASE));
		add_site(sites, modrm + operand_size(page[modrm], SIB_NO_BASE));
	}
}

/*
 * A sequence that straddles two pages has at least two of its first three bytes
 * in one of them. That page answers for it, whatever its neighbour holds, so no
 * order of mapping or changing the two can slip one past.
 */
void pkk_find_sites(const u8 *page, struct pkk_sites *sites)
{
	const size_t tail = PKK_PAGE_BYTES - 2;
	size_t offset;

	*sites = (struct pkk_sites){ };

	if (page[0] == WRPKRU_GROUP && page[1] == WRPKRU_MODRM)
		add_site(sites, 2);
	if (page[0] == XRSTOR_GROUP && is_xrstor_modrm(page[1]))
		add_xrstor(sites, page, 1);

	for (offset = 0; (offset = next_sequence(page, offset, tail)) < tail; offset++) {
		if (is_xrstor(page + offset))
			add_xrstor(sites, page, offset + 2);
		else if (!is_masked(page, offset))
			add_site(sites, offset + WRPKRU_SIZE);
	}

	if (page[tail] == ESCAPE && page[tail + 1] == WRPKRU_GROUP)
		add_site(sites, tail + WRPKRU_SIZE);
	/* An operand in the next page can have five sizes. */
	if (page[tail] == ESCAPE && page[tail + 1] == XRSTOR_GROUP)
		sites->count = PKK_MAX_SITES + 1;
}

static bool is_guarded(const u8 *code)
{
	/* mov %cs, %ecx; test $3, %cl; je 1f; ud2; 1: */
	static const u8 ring_check[] = { 0x8c, 0xc9, 0xf6, 0xc1, 0x03, 0x74, 0x02, 0x0f, 0x0b };
	/* test $0x200, %eax; jz 1f; ud2; 1: */
	static const u8 mask_check[] = { 0xa9, 0x00, 0x02, 0x00, 0x00, 0x74, 0x02, 0x0f, 0x0b };
	const u8 rex_w = 0x48;

	if (is_xrstor(code))
		return !memcmp(code + 2 + operand_size(code[2], code[3]), mask_check,
			       sizeof(mask_check));
	code += WRPKRU_SIZE;
	return !memcmp(code + (*code == rex_w), ring_check, sizeof(ring_check));
}

/*
 * The first offset in [@from, @to) where kernel code has a sequence that would
 * not trap in ring 3, or @to. PKK_REACH bytes beyond @to must be readable.
 */
size_t pkk_find_unguarded(const u8 *code, size_t from, size_t to)
{
	while ((from = next_sequence(code, from, to)) < to && is_guarded(code + from))
		from++;
	return from;
}
