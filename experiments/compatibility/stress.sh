#!/bin/bash
# stress.sh classes SECONDS | stress.sh stressors SECONDS NAME... | stress.sh FUNCTION...
# shellcheck source=/dev/null
. ./harness.sh

stressors_of() {
	if [ "$1" = signal ]; then
		# This release of stress-ng has no such class.
		stress-ng --stressors | tr ' ' '\n' | grep -E '^(sig|kill$|alarm$|itimer$)'
	else
		stress-ng --class "$1?" | sed 's/.*stressors: //'
	fi
}

# In KiB, less what the kernel would give back on demand.
memory_in_use() {
	sleep 5
	echo 3 >/proc/sys/vm/drop_caches
	awk '/^(SUnreclaim|VmallocUsed|PageTables|KernelStack):/ { sum += $2 } END { print sum }' \
		/proc/meminfo
}

stressor() {
	local wrapper=() said status
	case $1 in
	# These refuse to run as root.
	exec | spawn) wrapper=(setpriv --reuid 65534 --regid 65534 --clear-groups) ;;
	# Out of time, it takes uninitialised memory for process ids and signals them. None is this large.
	resources) wrapper=(env MALLOC_PERTURB_=254) ;;
	esac
	"${wrapper[@]}" stress-ng --"$1" 0 --timeout "$2" --temp-path /tmp --verify &>/tmp/stressor-output
	status=$?
	said=$(</tmp/stressor-output)
	echo "$said"
	# It lacks resources, or this kernel lacks the call. The status may be 0 though nothing ran.
	[[ $status != [34] && $said != *"No stress workers invoked"* ]] || status=$SKIP
	return "$status"
}

# run_stressors FOLDER SECONDS NAME...
run_stressors() {
	local name
	for name in "${@:3}"; do
		run "$1/$name" $(($2 + 300)) bash -c "$(declare -f stressor); stressor $name $2"
		rm -rf /tmp/tmp-stress-ng*
	done
}

# A class's stressors share its time, one after another and on every CPU.
classes() {
	local class stressors each
	for class in scheduler memory signal filesystem network; do
		read -r -d '' -a stressors < <(stressors_of $class)
		each=$((($1 / 5 + ${#stressors[@]} - 1) / ${#stressors[@]}))
		run_stressors $class $each "${stressors[@]}"
	done
}

short_lived_threads() {
	threads 100000
}

out_of_memory() {
	local status=0
	(
		echo 1000 >/proc/self/oom_score_adj
		exec tail /dev/zero
	) || status=$?
	[ $status = 137 ]
	dmesg | grep 'Out of memory: Killed process .* (tail)'
	threads 100
}

module_loads() {
	dmesg --console-level 5
	for _ in {1..1000}; do
		insmod plain.ko
		rmmod plain
	done
	dmesg --console-level 7
}

cpu_hotplug() {
	local cpus file
	cpus=$(nproc)
	threads 1000000 &
	for _ in {1..20}; do
		for file in /sys/devices/system/cpu/cpu[1-9]*/online; do echo 0 >"$file"; done
		[ "$(cat /sys/devices/system/cpu/online)" = 0 ]
		for file in /sys/devices/system/cpu/cpu[1-9]*/online; do echo 1 >"$file"; done
	done
	kill $!
	[ "$(grep -c ^processor /proc/cpuinfo)" = "$cpus" ]
}

case $1 in
overflow)
	echo EXHAUST_STACK >/sys/kernel/debug/provoke-crash/DIRECT
	exit
	;;
esac

before=$(memory_in_use)
case $1 in
classes) classes "$2" ;;
stressors) run_stressors "$@" ;;
*) run_functions 3600 "${@//-/_}" ;;
esac
after=$(memory_in_use)
echo "The kernel held $before KiB before, and $after KiB after."
# Caches of slabs and of stacks keep some; a leak of 100 bytes a thread would be more.
run no-leak 10 test $((after - before)) -lt 8192
