// SPDX-License-Identifier: GPL-2.0
/* Offers shadow_writes.S to modules. Symbol versions need C declarations. */
#include <linux/export.h>
#include <asm/pkk_types.h>

#define EXPORT_WRITE(plane, word)					\
	void __pkk_save_##plane##_##word(void);				\
	EXPORT_SYMBOL(__pkk_save_##plane##_##word)

#define EXPORT_PLANE(plane)						\
	EXPORT_WRITE(plane, 0); EXPORT_WRITE(plane, 1);			\
	EXPORT_WRITE(plane, 2); EXPORT_WRITE(plane, 3);			\
	EXPORT_WRITE(plane, 4); EXPORT_WRITE(plane, 5);			\
	EXPORT_WRITE(plane, 6); EXPORT_WRITE(plane, 7)

EXPORT_PLANE(0);
#if PKK_SHADOW_PLANES > 1
EXPORT_PLANE(1);
#endif
#if PKK_SHADOW_PLANES > 2
EXPORT_PLANE(2);
#endif
#if PKK_SHADOW_PLANES > 3
EXPORT_PLANE(3);
#endif
#if PKK_SHADOW_PLANES > 4
EXPORT_PLANE(4);
#endif
