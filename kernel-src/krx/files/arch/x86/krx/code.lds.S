/* SPDX-License-Identifier: GPL-2.0 */
/* The end of the kernel's image under kR^X: the guard gap, the code and its tables. */

#ifdef CONFIG_KRX_SEGMENTS
	krx_limit = KRX_DATA_END - 1;
	_krx_edata = KRX_DATA_END;
	. = ALIGN(1 << PMD_SHIFT);
	krx_code_alias = .;
	. = KRX_CODE_START;
#undef LOAD_OFFSET
#define LOAD_OFFSET	(KRX_CODE_START - ABSOLUTE(krx_code_alias) + __PAGE_OFFSET)
#else
/* A pointer may run a little past its object, and must still pass its check. */
#define KRX_SLACK	0x10000
#define KRX_GUARD_GAP	0x100000

	.krx_slack : AT(ADDR(.krx_slack) - LOAD_OFFSET) {
		. += KRX_SLACK - 0x34;
		krx_limit = .;
		. += 0x34;
		_krx_edata = .;
	}
	. += KRX_GUARD_GAP;
	. = ALIGN(1 << PMD_SHIFT);
#endif

	.text : AT(ADDR(.text) - LOAD_OFFSET) {
		_stext = .;
		/* The seed decides how much comes before the code that is not shuffled. */
		*(SORT_BY_NAME(.text.krx.a*))
#ifdef CONFIG_X86_64
		HEAD_TEXT
#endif
		TEXT_TEXT
		SCHED_TEXT
		LOCK_TEXT
		KPROBES_TEXT
		SOFTIRQENTRY_TEXT
		STATIC_CALL_TEXT
		ENTRY_TEXT
		*(SORT_BY_NAME(.text.krx.b*))
		*(.gnu.warning)
		. = ALIGN(1 << PMD_SHIFT);
		_etext = .;
	} :code = 0xcccccccc
	EXCEPTION_TABLE(16)
	__jump_table : AT(ADDR(__jump_table) - LOAD_OFFSET) {
		JUMP_TABLE_DATA
	}
	.krx_keys : AT(ADDR(.krx_keys) - LOAD_OFFSET) {
		. = ALIGN(8);
		BOUNDED_SECTION_BY(.krx_keys, _krx_keys)
	}
	. = ALIGN(PAGE_SIZE);
	_krx_ecode = .;

#ifdef CONFIG_KRX_SEGMENTS
	ASSERT(_krx_ecode <= KRX_MODULES_START, "The kernel's code reaches that of modules")
	. = ABSOLUTE(_krx_ecode) - LOAD_OFFSET + __PAGE_OFFSET;
#undef LOAD_OFFSET
#define LOAD_OFFSET	__START_KERNEL_map
#endif
