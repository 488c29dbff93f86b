// SPDX-License-Identifier: GPL-2.0
/* Calls, returns and data of the code that the BPF JIT makes. */
#include <linux/bpf.h>
#include <linux/execmem.h>
#include <linux/set_memory.h>
#include <linux/slab.h>
#include <asm/extable.h>
#include <asm/pkk_jit.h>

#include "internal.h"
#include "sequences.h"

/* Returns how many bytes it has added to @code. */
size_t pkk_jit_emit(u8 **code, enum pkk_jit_sequence sequence)
{
	static const u8 * const templates[] = {
		[PKK_JIT_BEFORE_CALL]	= pkk_jit_before_call,
		[PKK_JIT_AFTER_CALL]	= pkk_jit_after_call,
		[PKK_JIT_RETURN]	= pkk_jit_return,
		[PKK_JIT_CHECK_RCX]	= pkk_jit_check_rcx,
		[PKK_JIT_CHECK_RDX]	= pkk_jit_check_rdx,
	};
	size_t size = templates[sequence][0];

	memcpy(*code, templates[sequence] + 1, size);
	*code += size;
	return size;
}

static bool needs_own_extable(const struct bpf_prog *prog)
{
	return pkk_code_key_bits() && prog->aux->num_exentries;
}

/* The JIT puts the table of faulting loads behind the code, where nothing can read it. */
static int move_extable(struct bpf_prog *prog, const u8 *image, const u8 *rw_image)
{
	struct exception_table_entry *moved, *behind_code = prog->aux->extable;
	size_t size = prog->aux->num_exentries * sizeof(*moved);
	unsigned int i;

	if (!needs_own_extable(prog))
		return 0;
	/* An entry reaches only 2 GiB. */
	moved = execmem_alloc(EXECMEM_MODULE_DATA, size);
	if (!moved)
		return -ENOMEM;

	memcpy(moved, rw_image + ((u8 *)behind_code - image), size);
	for (i = 0; i < prog->aux->num_exentries; i++)
		moved[i].insn += (long)behind_code - (long)moved;
	if (set_memory_ro((unsigned long)moved, PFN_UP(size))) {
		execmem_free(moved);
		return -ENOMEM;
	}
	prog->aux->extable = moved;
	return 0;
}

/*
 * Any user can choose a filter's constants. One that spells WRPKRU or XRSTOR
 * would cost a shared page its key, so such a program is interpreted instead.
 */
static int refuse_unguarded(const u8 *code, size_t size)
{
	u8 *padded = kvzalloc(size + PKK_REACH, GFP_KERNEL);
	size_t found;

	if (!padded)
		return -ENOMEM;
	memcpy(padded, code, size);
	found = pkk_find_unguarded(padded, 0, size);
	kvfree(padded);
	return found < size ? -EPERM : 0;
}

/* Before @rw_image is copied to @image. After an error, the program is not compiled. */
int pkk_jit_finish(struct bpf_prog *prog, const u8 *image, const u8 *rw_image, size_t size)
{
	return refuse_unguarded(rw_image, size) ?: move_extable(prog, image, rw_image);
}

void pkk_jit_free_extable(struct bpf_prog *prog)
{
	if (needs_own_extable(prog))
		execmem_free(prog->aux->extable);
}
