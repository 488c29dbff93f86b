/* SPDX-License-Identifier: GPL-2.0 */
/* The hooks that make the BPF JIT's code follow the rules of compiled code. */
#ifndef _ASM_X86_PKK_JIT_H
#define _ASM_X86_PKK_JIT_H

#include <linux/types.h>

struct bpf_prog;

enum pkk_jit_sequence {
	PKK_JIT_BEFORE_CALL,
	PKK_JIT_AFTER_CALL,
	PKK_JIT_RETURN,
	PKK_JIT_CHECK_RCX,
	PKK_JIT_CHECK_RDX,
};

#ifdef CONFIG_PKK

size_t pkk_jit_emit(u8 **code, enum pkk_jit_sequence sequence);
int pkk_jit_finish(struct bpf_prog *prog, const u8 *image, const u8 *rw_image, size_t size);
void pkk_jit_free_extable(struct bpf_prog *prog);

#else

static inline size_t pkk_jit_emit(u8 **code, enum pkk_jit_sequence sequence) { return 0; }
static inline void pkk_jit_free_extable(struct bpf_prog *prog) { }

static inline int pkk_jit_finish(struct bpf_prog *prog, const u8 *image, const u8 *rw_image,
				 size_t size)
{
	return 0;
}

#endif /* CONFIG_PKK */
#endif /* _ASM_X86_PKK_JIT_H */
