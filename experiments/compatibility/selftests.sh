#!/bin/bash
# Runs one collection of Linux's selftests, or those of its tests that follow its name.
# shellcheck source=/dev/null
. ./harness.sh

collection=$1
shift
cd "selftests/$collection" || exit
[ $# -gt 0 ] || mapfile -t listed < <(sed -n "s/^$collection://p" ../kselftest-list.txt)
[ "$collection" != mm ] || echo 160 >/proc/sys/vm/nr_hugepages

for test in "$@" "${listed[@]}"; do
	# Once the log has wrapped, a test of lkdtm takes an earlier one's trace for its own.
	[ "$collection" != lkdtm ] || dmesg --clear
	program=./$test
	# It maps at fixed addresses, where a randomised heap sometimes lies.
	[ "$test" != mremap_test ] || program="setarch -R $program"
	# shellcheck disable=SC2086 # a program and its arguments
	run "$test" 900 $program
done
