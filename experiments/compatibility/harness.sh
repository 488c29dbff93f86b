#!/bin/bash
# Sourced by the scripts beside it, in a guest.

SKIP=4
PATH=$PATH:/work/programs
export SKIP

# run NAME SECONDS COMMAND...: one test, whose result is its exit status.
run() {
	local name=$1 seconds=$2
	shift 2
	echo "@begin $name"
	echo "@begin $name" >/dev/kmsg
	# Through a file, so that a process which outlives the test cannot write into the next one.
	timeout -k 10 "$seconds" "$@" </dev/null >/tmp/test-output 2>&1
	local status=$?
	cat /tmp/test-output
	rm /tmp/test-output
	printf '\n@end %d\n' $status
}

# run_functions SECONDS NAME...: each of the script's functions as a test. Any command may fail it.
run_functions() {
	local seconds=$1 name
	shift
	for name; do
		run "${name//_/-}" "$seconds" bash -exo pipefail -c "$(declare -f); $name"
	done
}

has_protection() {
	dmesg | grep -E "pkk: (.* )?$1=on" >/dev/null
}

mount -t debugfs none /sys/kernel/debug 2>/dev/null
mount -t tracefs none /sys/kernel/tracing 2>/dev/null
echo on >/proc/sys/kernel/printk_devkmsg
