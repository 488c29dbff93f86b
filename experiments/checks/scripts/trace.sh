#!/bin/sh
# Counts the hits of a tracer, or of kprobes, while a file is opened. Usage: trace.sh ftrace|kprobes
set -eu
cd /sys/kernel/tracing
[ -e trace ] || { mount -t tracefs tracefs "$PWD" && cd "$PWD"; }
echo >trace

if [ "$1" = ftrace ]; then
	echo do_sys_openat2 >set_ftrace_filter
	echo function >current_tracer
	cat /proc/version >/dev/null
	echo "hits=$(grep -c 'do_sys_openat2 <-.*sys_openat' trace)"
	echo nop >current_tracer
else
	# The first is one that ftrace serves, and the second a breakpoint.
	printf '%s\n' 'p:entry do_sys_openat2' 'p:inside do_sys_openat2+5' 'r:back do_sys_openat2' >kprobe_events
	echo 1 >events/kprobes/enable
	cat /proc/version >/dev/null
	echo 0 >events/kprobes/enable
	for name in entry inside back; do
		echo "$name=$(grep -c " $name: " trace)"
	done
	echo >kprobe_events
fi
