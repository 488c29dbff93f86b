# What the cases of kR^X's rules have in common. A test appends its functions.

.macro function name
	.text
	.type \name, @function
\name:
.endm

.macro check register, limit=krx_limit
	cmp $\limit, %\register
	.byte 0x77, 0xfa
.endm

# LLVM no longer knows MPX. The bytes after the opcode name the operands.
.macro bndcu operands:vararg
	.byte 0xf2, 0x0f, 0x1a, \operands
.endm

.macro load_bnd0 symbol
	.byte 0x66, 0x0f, 0x1a, 0x05
	.long \symbol - . - 4
.endm

.macro fixup fault, target, data=1
	.pushsection __ex_table, "a"
	.long \fault - ., \target - ., \data
	.popsection
.endm

.macro jump_label target
.Lsite\@:
	.nops 5
	.pushsection __jump_table, "aw"
	.long .Lsite\@ - ., \target - ., 0, 0
	.popsection
.endm

.macro alternative old, new
.Lsite\@:
	\old
	.fill 24, 1, 0x90
.Lend\@:
	.pushsection .altinstr_replacement, "ax"
.Lnew\@:
	\new
.Lnew_end\@:
	.popsection
	.pushsection .altinstructions, "a"
	.long .Lsite\@ - ., .Lnew\@ - ., 0
	.byte .Lend\@ - .Lsite\@, .Lnew_end\@ - .Lnew\@
	.popsection
.endm

.macro warn
.Lwarn\@:
	ud2
	.pushsection __bug_table, "aw"
	.long .Lwarn\@ - ., 0, 0x00010001
	.popsection
.endm

.macro pointer section, target
	.pushsection \section
	.balign 8
	.quad \target
	.popsection
.endm

function leaf
	ret

function stop
	call leaf
	ud2

function retpoline
	call 1f
	int3
1:	mov %rax, (%rsp)
	ret

function __SCT__hook
	jmp stop

	.data
variable:
	.quad 0

	.bss
far_variable:
	.quad 0

	.section .krx_keys, "a"
key:
	.quad 0

	.section __ex_table, "a"
fixups:

	.section .init.text, "ax"
	ret

.ifndef IS_MODULE
function panic
	jmp panic

	.data
krx_bounds:
	.quad 0, 0

	.section .data..percpu, "aw"
	.quad 0
this_cpu_off:
	.quad 0
counter:
	.quad 0
.endif
