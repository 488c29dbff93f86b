/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _X86_PKK_SHADOW_WRITES_H
#define _X86_PKK_SHADOW_WRITES_H

#include <linux/export.h>

/* Not in the assembly file, because a symbol's version needs a declaration. */
#define EXPORT_SHARED_WRITE(plane, word)				\
	void __pkk_save_##plane##_##word(void);				\
	EXPORT_SYMBOL(__pkk_save_##plane##_##word)

#endif /* _X86_PKK_SHADOW_WRITES_H */
