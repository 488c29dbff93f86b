// SPDX-License-Identifier: GPL-2.0
/* Kernel code that is made or changed at run time, through the kernel's own routines. */
#include <linux/execmem.h>
#include <linux/set_memory.h>
#include <linux/string.h>
#include <linux/uaccess.h>
#include <asm/text-patching.h>

#include "probes.h"

/* The user programs have it too. */
#define STUB_SIZE	32

#define unexported(function)	((typeof(&function))symbols.function)

/* Does what a JIT does, with a stub of the calling program as its output. */
int probe_jit(unsigned long stub, struct seq_buf *answer)
{
	void *page = unexported(execmem_alloc)(EXECMEM_BPF, PAGE_SIZE);
	int err = -EFAULT;

	if (!page)
		return -ENOMEM;
	memset(page, INT3_INSN_OPCODE, PAGE_SIZE);
	if (!copy_from_user(page, (void __user *)stub, STUB_SIZE))
		err = unexported(set_memory_rox)((unsigned long)page, 1);
	if (err) {
		unexported(execmem_free)(page);
		return err;
	}
	return probe_address((unsigned long)page, answer);
}

int probe_free_jit(unsigned long page, struct seq_buf *answer)
{
	unexported(execmem_free)((void *)page);
	return 0;
}

int probe_poke_wrpkru(unsigned long address, struct seq_buf *answer)
{
	static const u8 wrpkru[] = { 0x0f, 0x01, 0xef };

	if (!unexported(text_poke_copy)((void *)address, wrpkru, sizeof(wrpkru)))
		return -EINVAL;
	return 0;
}

int probe_evaluate(unsigned long function, struct seq_buf *answer)
{
	return seq_buf_printf(answer, "%#x", ((u32 (*)(void))function)());
}
