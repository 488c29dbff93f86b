// SPDX-License-Identifier: GPL-2.0
/* The keys that PKK itself does not use, as write protection for other kernel code. */
#include <linux/bitops.h>
#include <linux/export.h>
#include <linux/mm.h>
#include <linux/pkk_keys.h>

#include "internal.h"

static unsigned long allocated;

static bool is_allocated(int key)
{
	return key >= PKK_KEY_FIRST_SPARE && key < PKK_KEY_USER && test_bit(key, &allocated);
}

/**
 * pkk_key_alloc() - take a spare key
 *
 * Return: the key, or -ENOSPC if all five are taken.
 */
int pkk_key_alloc(void)
{
	int key;

	for (key = PKK_KEY_FIRST_SPARE; key < PKK_KEY_USER; key++)
		if (!test_and_set_bit(key, &allocated))
			return key;
	return -ENOSPC;
}
EXPORT_SYMBOL_GPL(pkk_key_alloc);

/**
 * pkk_key_free() - give back a key that no page has any more
 * @key: from pkk_key_alloc()
 */
void pkk_key_free(int key)
{
	if (!WARN_ON_ONCE(!is_allocated(key)))
		clear_bit(key, &allocated);
}
EXPORT_SYMBOL_GPL(pkk_key_free);

/* Code and shadow stacks must not lose their keys this way, nor a supervisor page seem keyed. */
static bool is_data(unsigned long address)
{
	unsigned int level, key;
	pte_t *entry = lookup_address(address, &level);

	if (!entry || !pte_present(*entry) || !(pte_flags(*entry) & _PAGE_USER))
		return false;
	key = pte_flags_pkey(pte_flags(*entry));
	return key == PKK_KEY_DATA || (key >= PKK_KEY_FIRST_SPARE && key < PKK_KEY_USER);
}

static int set_key(void *start, size_t size, int key)
{
	unsigned long address = (unsigned long)start;
	size_t offset;

	if (!size || !PAGE_ALIGNED(address | size) || address < TASK_SIZE_MAX)
		return -EINVAL;
	for (offset = 0; offset < size; offset += PAGE_SIZE)
		if (!is_data(address + offset))
			return -EINVAL;
	return set_memory_pkey(address, size >> PAGE_SHIFT, key);
}

/**
 * pkk_key_protect() - make pages, and their alias in the direct map, read-only
 * @key: from pkk_key_alloc()
 * @start: page-aligned data of the kernel, of a module, or from an allocator
 * @size: a multiple of the page size
 *
 * Context: flushes every TLB, and may sleep.
 * Return: 0, -EINVAL for other arguments, or -ENOMEM.
 */
int pkk_key_protect(int key, void *start, size_t size)
{
	return is_allocated(key) ? set_key(start, size, key) : -EINVAL;
}
EXPORT_SYMBOL_GPL(pkk_key_protect);

/**
 * pkk_key_unprotect() - undo pkk_key_protect(), as is due before the pages are freed
 * @start: as for pkk_key_protect()
 * @size: likewise
 *
 * Return: as for pkk_key_protect().
 */
int pkk_key_unprotect(void *start, size_t size)
{
	return set_key(start, size, PKK_KEY_DATA);
}
EXPORT_SYMBOL_GPL(pkk_key_unprotect);

/**
 * pkk_key_write() - copy into protected pages
 * @key: the key that the pages have
 * @dst: where to
 * @src: kernel memory that does not overlap @dst
 * @size: in bytes
 *
 * Context: any. The copy is not atomic, so readers need a lock as for memcpy().
 */
void pkk_key_write(int key, void *dst, const void *src, size_t size)
{
	u32 user_keys = pkk_rdpkru() & PKK_USER_KEYS;

	/* One WRPKRU for each key, so that each is checked against a constant. */
	if (key == 3)
		pkk_wrpkru(user_keys | PKK_LOW_WRITE_SPARE(3), PKK_LOW_WRITE_SPARE(3));
	else if (key == 4)
		pkk_wrpkru(user_keys | PKK_LOW_WRITE_SPARE(4), PKK_LOW_WRITE_SPARE(4));
	else if (key == 5)
		pkk_wrpkru(user_keys | PKK_LOW_WRITE_SPARE(5), PKK_LOW_WRITE_SPARE(5));
	else if (key == 6)
		pkk_wrpkru(user_keys | PKK_LOW_WRITE_SPARE(6), PKK_LOW_WRITE_SPARE(6));
	else if (key == 7)
		pkk_wrpkru(user_keys | PKK_LOW_WRITE_SPARE(7), PKK_LOW_WRITE_SPARE(7));
	/* Not memcpy(): compiled code makes no call while a key is open. */
	asm volatile("rep movsb" : "+D" (dst), "+S" (src), "+c" (size) : : "memory");
	pkk_set_user_keys(user_keys);
}
EXPORT_SYMBOL_GPL(pkk_key_write);
