/* SPDX-License-Identifier: GPL-2.0 */
#ifdef CONFIG_KRX_SHUFFLE
SECTIONS {
	.text 0 : { *(SORT_BY_NAME(.text.krx.*)) *(.text) }
}
#endif
