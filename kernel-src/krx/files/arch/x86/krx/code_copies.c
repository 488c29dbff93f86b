// SPDX-License-Identifier: GPL-2.0
/* Stand-ins for those of Linux's routines that have to read code. */
#include <linux/minmax.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <asm/krx.h>
#include <asm/text-patching.h>

int krx_code_memcmp(const void *code, const void *data, size_t size)
{
	int difference = 0;
	size_t done;

	for (done = 0; !difference && done < size; done += KRX_PEEK_SIZE)
		difference = memcmp(krx_peek(code + done), data + done,
				    min_t(size_t, size - done, KRX_PEEK_SIZE));
	return difference;
}

long krx_copy_code_nofault(void *to, const void *from, size_t size)
{
	size_t left;

	if (from < (void *)_krx_edata)
		return copy_from_kernel_nofault(to, from, size);
	pagefault_disable();
	left = krx_read_code(to, from, size);
	pagefault_enable();
	return left ? -EFAULT : 0;
}

/* text_poke_apply_relocation() on code that has been copied, and is still writable. */
int krx_relocate_code(void *code, void *origin, size_t size)
{
	void *copy = kzalloc(size + KRX_PEEK_SIZE, GFP_KERNEL);

	if (!copy)
		return -ENOMEM;
	krx_read_code(copy, code, size);
	text_poke_apply_relocation(copy, code, size, origin, size);
	krx_write_code(code, copy, size);
	kfree_sensitive(copy);
	return 0;
}
