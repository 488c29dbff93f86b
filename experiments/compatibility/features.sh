#!/bin/bash
# Uses each feature, and looks at what it gives. The arguments name the functions to run.
# shellcheck source=/dev/null
. ./harness.sh

supervisor_pages() {
	grep supervisor /proc/pkk/counters || true
}

kaslr() {
	# Either address stays where it was linked once in some hundred boots.
	! grep -q '^ffffffff81000000 T _text$' /proc/kallsyms ||
		! grep -q '^ *01000000-.* : Kernel code$' /proc/iomem
}

kpti() {
	grep -qw pti /proc/cpuinfo
	threads 200
}

full_preemption() {
	[[ $(uname -v) == *" PREEMPT "* ]]
	cd /sys/kernel/tracing || exit
	echo 'prev_state == 256' >events/sched/sched_switch/filter
	echo 1 >events/sched/sched_switch/enable
	# One process stays in the kernel while another keeps waking on its CPU.
	taskset 1 head -c 200M /dev/zero >/dev/null &
	taskset 1 bash -c 'for _ in {1..20}; do sleep 0.01; done'
	wait
	echo 0 >events/sched/sched_switch/enable
	echo 0 >events/sched/sched_switch/filter
	grep -q 'prev_state=R+' trace
}

five_level_paging() {
	grep -qw la57 /proc/cpuinfo || exit "$SKIP"
	large-memory high
}

transparent_huge_pages() {
	echo always >/sys/kernel/mm/transparent_hugepage/enabled
	large-memory transparent
}

hugetlb_pages() {
	echo 2 >/proc/sys/vm/nr_hugepages
	large-memory hugetlb
}

# A tracepoint is a jump label, and its first user is called through a static call.
jump_labels_and_static_calls() {
	cd /sys/kernel/tracing || exit
	echo 1 >events/sched/sched_process_exec/enable
	/bin/true
	echo 0 >events/sched/sched_process_exec/enable
	/bin/false || true
	grep -q filename=/bin/true trace
	[ "$(grep -c filename=/bin/false trace)" = 0 ]
}

ftrace() {
	cd /sys/kernel/tracing || exit
	echo __x64_sys_write >set_ftrace_filter
	echo function >current_tracer
	echo 1 >options/func_stack_trace
	/bin/echo traced
	# Or each of cat's own writes would give it more to read.
	echo 0 >tracing_on
	cat enabled_functions trace >/tmp/trace
	echo 0 >options/func_stack_trace
	echo 1 >tracing_on
	grep -q '__x64_sys_write <-do_syscall_64' /tmp/trace
	grep -q '=> entry_SYSCALL_64_after_hwframe' /tmp/trace

	# Every function, interrupts and task switches included.
	echo >set_ftrace_filter
	/bin/true
	echo 0 >tracing_on
	head -n 3000 trace >/tmp/trace || true
	echo nop >current_tracer
	echo 1 >tracing_on
	[ "$(awk '/<-/ { print $(NF - 1) }' /tmp/trace | sort -u | wc -l)" -gt 50 ]
}

kprobes() {
	cd /sys/kernel/tracing || exit
	# No variant inlines a system call's own function. The name is in the %rsi of its pt_regs.
	# shellcheck disable=SC2016 # the kernel's own syntax
	echo 'p:opened __x64_sys_openat name=+0(+104($arg1)):ustring' >kprobe_events
	echo 1 >events/kprobes/enable
	cat /etc/passwd >/dev/null
	echo 0 >events/kprobes/enable
	grep -q 'name="/etc/passwd"' trace
	echo >kprobe_events
}

# Calls, returns and writes to the shadow stack are all probed, and the function still works.
kprobes_on_every_instruction() {
	cd /sys/kernel/tracing || exit
	local before offset
	before=$(supervisor_pages)
	for offset in {0..200}; do
		echo "p:at$offset __x64_sys_getppid+$offset" >>kprobe_events 2>/dev/null || true
	done
	echo 1 >events/kprobes/enable
	[ "$(bash -c 'echo $PPID'; true)" -gt 0 ]
	echo 0 >events/kprobes/enable
	[ "$(awk '$2 > 0' kprobe_profile | wc -l)" -gt 3 ]
	echo >kprobe_events
	# No probe has cost a page its key.
	[ "$(supervisor_pages)" = "$before" ]
}

# The control is in the test: without protected frames, the stray writes take effect too.
handlers_that_edit_frames() {
	local stray=1 line
	if has_protection irq; then stray=0; fi
	insmod frame_edits.ko
	dmesg | grep frame-edits: | tee /tmp/edits
	for line in no-handler=0 register=1 redirect=1 resume-at=1 breakpoint-hits=1 \
		watched-cpu-number=1 stray-flags=$stray stray-rip=$stray; do
		grep -q " $line\$" /tmp/edits
	done
}

bpf_jit() {
	echo 1 >/proc/sys/net/core/bpf_jit_enable
	for blinding in 0 2; do
		echo $blinding >/proc/sys/net/core/bpf_jit_harden
		bpf-programs
	done
	echo 0 >/proc/sys/net/core/bpf_jit_harden
}

bpf_large_programs() {
	local before
	before=$(supervisor_pages)
	echo 1 >/proc/sys/net/core/bpf_jit_enable
	bpf-programs large
	[ "$(supervisor_pages)" = "$before" ]
}

# The control is in the test: without keys, the JIT takes it.
bpf_constant_that_spells_wrpkru() {
	local status=0 expected=0 before
	if has_protection keys; then expected=3; fi
	before=$(supervisor_pages)
	echo 1 >/proc/sys/net/core/bpf_jit_enable
	bpf-programs wrpkru-constant || status=$?
	[ $status = $expected ]
	[ "$(supervisor_pages)" = "$before" ]
}

linux_test_of_the_bpf_jit() {
	echo 1 >/proc/sys/net/core/bpf_jit_enable
	dmesg --console-level 4
	dmesg --follow-new >/tmp/log &
	insmod test_bpf.ko
	sleep 1
	kill $!
	dmesg --console-level 7
	grep Summary: /tmp/log
	grep -E "test_bpf: Summary: [1-9][0-9]{3} PASSED, 0 FAILED, \[([0-9]+)/\1 JIT'ed\]" /tmp/log
	grep -E "test_tail_calls: Summary: ([1-9][0-9]*) PASSED, 0 FAILED, \[\1/\1 JIT'ed\]" /tmp/log
}

perf_with_timers() {
	sample-stacks clock
}

nmis_so_far() {
	awk '$1 == "NMI:" { print $2 + $3 }' /proc/interrupts
}

perf_with_nmis() {
	local before
	before=$(nmis_so_far)
	if [ ! -d /sys/bus/event_source/devices/cpu ]; then
		insmod nmi_counter.ko overflow=0x"$(awk '$3 == "perf_event_overflow" { print $1 }' /proc/kallsyms)"
	fi
	taskset --cpu-list 1 sample-stacks cycles
	[ $(($(nmis_so_far) - before)) -gt 100 ]
}

programs_of_32_bits() {
	program-32 ordinary
}

# The control is in the test: without the scan, the keys open.
keys_opened_by_32_bit_code() {
	local how status expected=0
	if has_protection scan; then expected=137; fi
	for how in wrpkru xrstor short-xrstor; do
		status=0
		program-32 $how || status=$?
		[ $status = $expected ]
	done
}

strace_follows_children() {
	strace -f -o /tmp/calls sh -c 'cat /etc/passwd; program-32 ordinary' >/dev/null
	grep -q 'openat(AT_FDCWD, "/etc/passwd", O_RDONLY) = 3' /tmp/calls
	grep -q 'mmap2(' /tmp/calls
}

gdb_with_hardware_watchpoints() {
	gdb -batch -ex 'break main' -ex run -ex 'watch counter' \
		-ex continue -ex continue -ex backtrace programs/debuggee >/tmp/gdb 2>&1 || true
	cat /tmp/gdb
	grep -q '^Hardware watchpoint .*: counter' /tmp/gdb
	grep -q '^New value = 2' /tmp/gdb
	grep -q '^#1 .* in main' /tmp/gdb
}

core_dumps() {
	cd /tmp || exit
	ulimit -c unlimited
	debuggee || [ $? = 134 ]
	gdb -batch -ex 'print counter' -ex backtrace /work/programs/debuggee core >/tmp/gdb 2>&1
	grep -q '= 3$' /tmp/gdb
	grep -q ' in main' /tmp/gdb
}

stack_traces() {
	sleep 60 &
	until grep -q nanosleep /proc/$!/stack; do sleep 0.1; done
	local frames
	frames=$(sed 's/.*] //; s/+.*//' /proc/$!/stack | tr '\n' ' ')
	kill $!
	[[ $frames == *"nanosleep "*"clock_nanosleep do_syscall_64 entry_SYSCALL_64_after_hwframe " ]]
}

modules_from_outside_the_tree() {
	insmod plain.ko
	rmmod plain
	dmesg | grep 'plain: loaded'
}

# The control is in the test: where no plugin is needed, the module loads.
module_without_the_plugin() {
	if has_protection smep || has_protection shadow-stack; then
		if insmod unconverted.ko; then return 1; fi
		dmesg | grep 'the module unconverted was built without the compiler plugin'
	else
		insmod unconverted.ko
	fi
}

run_functions 900 "${@//-/_}"
