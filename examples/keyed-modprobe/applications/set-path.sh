#!/bin/sh
# The one legitimate writer of modprobe_path, over and over. set-path.c is the program.

workload() {
	./set-path "$WRITES"
}

check() {
	expect "the path" "$(cat /proc/sys/kernel/modprobe)" "/modprobe-$WRITES"
	report work "$WRITES"
}
