/* The layout of a kR^X kernel. Tests damage it by replacing text. */
PHDRS { percpu PT_LOAD; data PT_LOAD; text PT_LOAD; }
SECTIONS {
	.data..percpu 0 : { *(.data..percpu) } :percpu
	. = 0xffffffff81000000;
	.rodata : { *(.rodata) QUAD(0) } :data
	.data : { *(.data) }
	__bug_table : { *(__bug_table) }
	__init_begin = .;
	.init.text : { *(.init.text) }
	.altinstr_aux : { *(.altinstr_aux) }
	.altinstructions : { *(.altinstructions) }
	.altinstr_replacement : { *(.altinstr_replacement) }
	__init_end = .;
	. += 0x200000;
	.bss : { *(.bss) }
	. = ALIGN(4096);
	_krx_edata = .;
	krx_limit = _krx_edata - 0x34;
	. += 0x100000;
	.text : { _stext = .; *(.text) } :text
	__ex_table : { *(__ex_table) }
	__jump_table : { __start___jump_table = .; *(__jump_table) __stop___jump_table = .; }
	.krx_keys : { __start_krx_keys = .; *(.krx_keys) __stop_krx_keys = .; }
}
