// SPDX-License-Identifier: GPL-2.0
/* What happens when one of PKK's checks fails. */
#include <linux/extable.h>
#include <linux/printk.h>
#include <linux/uaccess.h>
#include <asm/ptrace.h>

#include "internal.h"

/* A check is known by the bytes just before its UD2. */
static const struct {
	u8 bytes[3];
	const char *failure;
} checks[] = {
	/* bt $63, %reg; jb */
	{ { 0x3f, 0x72, 0x02 }, "branch to a user address" },
	/* testb $3, %cl; je */
	{ { 0x03, 0x74, 0x02 }, "WRPKRU with a forbidden value" },
};

static const char *failed_check(unsigned long ip)
{
	u8 before[sizeof(checks[0].bytes)];
	int i;

	if (pkk_copy_code_nofault(before, (void *)ip - sizeof(before), sizeof(before)))
		return NULL;
	for (i = 0; i < ARRAY_SIZE(checks); i++)
		if (!memcmp(before, checks[i].bytes, sizeof(before)))
			return checks[i].failure;
	return NULL;
}

/* Names the cause of an invalid opcode. The oops that follows ends the process. */
void pkk_report_failed_check(struct pt_regs *regs)
{
	const char *failure = user_mode(regs) ? NULL : failed_check(regs->ip);

	if (failure)
		pr_alert("refused: %s at %pS\n", failure, (void *)regs->ip);
}

/*
 * The keys refuse such an access once its page is present. This keeps it from
 * faulting the page in first, where a program could hold the kernel up.
 */
bool pkk_is_stray_user_access(struct pt_regs *regs)
{
	return !search_exception_tables(regs->ip);
}
