/* SPDX-License-Identifier: GPL-2.0 */
/* The layout of kR^X in a 32-bit kernel, whose data segments end below the code. */
#ifndef _ASM_X86_KRX_32_H
#define _ASM_X86_KRX_32_H

#include <linux/const.h>

#ifdef CONFIG_KRX_SEGMENTS

#define KRX_DATA_END		_AC(0xfc000000, UL)
#define KRX_CODE_START		_AC(0xfc200000, UL)
#define KRX_MODULES_START	_AC(0xfe000000, UL)
#define KRX_MODULES_END		_AC(0xff000000, UL)

/* The one data segment that reaches code. Linux leaves this entry unused. */
#define GDT_ENTRY_KRX_CODE	29

#ifndef __ASSEMBLY__
/* Where the code is loaded: at the end of the image. The direct map loses that part. */
extern char krx_code_alias[];

static __always_inline unsigned long krx_address_in_image(unsigned long address)
{
	if (address < KRX_CODE_START)
		return address;
	return address - KRX_CODE_START + (unsigned long)krx_code_alias;
}
#endif

#else /* CONFIG_KRX_SEGMENTS */

#define KRX_DATA_END			_AC(0, UL)
#define krx_address_in_image(address)	(address)

#endif /* CONFIG_KRX_SEGMENTS */

/* The limit, in pages, of a segment that starts at base and ends with the data. */
#define KRX_SEGMENT_LIMIT(base)	\
	(IS_ENABLED(CONFIG_KRX_SEGMENTS) ? ((KRX_DATA_END - (base)) >> PAGE_SHIFT) - 1 : 0xfffff)

#endif /* _ASM_X86_KRX_32_H */
