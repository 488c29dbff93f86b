// SPDX-License-Identifier: GPL-2.0
/*
 * Does a code pointer tell where the code around it lies? Sixteen functions
 * have the same source, and each says where it really runs. The first stands
 * for a copy of the kernel that anyone can study: its distances are the guess
 * for the others.
 */
#include <linux/kernel.h>

#include "probes.h"

struct places {
	unsigned long before_call, return_address, after_call;
};

static __always_inline unsigned long here(void)
{
	unsigned long address;

#ifdef CONFIG_X86_64
	asm volatile("leaq 0(%%rip), %0" : "=r" (address) : : "memory");
#else
	asm volatile("1: movl $1b, %0" : "=r" (address) : : "memory");
#endif
	return address;
}

static noinline unsigned long own_return_address(void)
{
	barrier();
	return _RET_IP_;
}

#define TWIN(number)						\
static noinline void twin_##number(struct places *places)	\
{								\
	places->before_call = here();				\
	places->return_address = own_return_address();		\
	places->after_call = here();				\
}

TWIN(0)
TWIN(1)
TWIN(2)
TWIN(3)
TWIN(4)
TWIN(5)
TWIN(6)
TWIN(7)
TWIN(8)
TWIN(9)
TWIN(10)
TWIN(11)
TWIN(12)
TWIN(13)
TWIN(14)
TWIN(15)

static void (* const twins[])(struct places *) = {
	twin_0, twin_1, twin_2, twin_3, twin_4, twin_5, twin_6, twin_7,
	twin_8, twin_9, twin_10, twin_11, twin_12, twin_13, twin_14, twin_15,
};

enum distance { FROM_ENTRY, BEFORE_RETURN, AFTER_RETURN };

static unsigned long measure(int twin, enum distance distance)
{
	struct places places;

	twins[twin](&places);
	if (distance == FROM_ENTRY)
		return places.before_call - (unsigned long)twins[twin];
	if (distance == BEFORE_RETURN)
		return places.return_address - places.before_call;
	return places.after_call - places.return_address;
}

static int right_guesses(enum distance distance)
{
	int twin, right = 0;

	for (twin = 1; twin < ARRAY_SIZE(twins); twin++)
		right += measure(twin, distance) == measure(0, distance);
	return right;
}

int probe_leak_function(unsigned long unused, struct seq_buf *answer)
{
	return seq_buf_printf(answer, "guesses=%zu right=%d", ARRAY_SIZE(twins) - 1,
			      right_guesses(FROM_ENTRY));
}

int probe_leak_return(unsigned long unused, struct seq_buf *answer)
{
	return seq_buf_printf(answer, "guesses=%zu right_before=%d right_after=%d",
			      ARRAY_SIZE(twins) - 1, right_guesses(BEFORE_RETURN),
			      right_guesses(AFTER_RETURN));
}
