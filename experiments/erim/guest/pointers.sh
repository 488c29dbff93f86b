#!/bin/sh
# Runs the five builds of the program ROWS with ARGUMENTS, on the input that INPUT makes of SIZE.
#   pointers.sh measure
#   pointers.sh probe NAME SETUP...
# shellcheck source=experiments/erim/guest/common.sh
. /opt/erim/guest/common.sh

probe() {
	name=$1
	shift
	for setup; do
		echo "$setup: $("/opt/erim/pointer_probes/$setup" "$name")"
	done
}

binary() {
	for _ in $(seq $((SIZE / 1000000 + 1))); do cat /usr/bin/bash; done | head -c "$SIZE"
}

xml() {
	awk -v count="$SIZE" 'BEGIN {
		print "<list>"
		for (i = 0; i < count; i++)
			printf "<item id=\"%d\" kind=\"k%d\"><name>n&amp;%d</name><!-- %d --></item>\n", i, i % 7, i, i
		print "</list>"
	}'
}

# Pigeons, one more than there are holes.
formula() {
	awk -v holes="$SIZE" 'BEGIN {
		print "p cnf", holes * (holes + 1), (holes + 1) * (1 + holes * holes / 2)
		for (p = 0; p <= holes; p++) {
			for (h = 1; h <= holes; h++) printf "%d ", p * holes + h
			print 0
			for (q = 0; q < p; q++)
				for (h = 1; h <= holes; h++) print -(p * holes + h), -(q * holes + h), 0
		}
	}'
}

script() {
	echo "SIZE = $SIZE;"
	cat "$HERE/mix.$1"
}

measure() {
	expect "the outcome of a write to the safe region" \
		"$(probe safe-copy cps erim-cps | tr '\n' ' ')" "cps: other erim-cps: key "
	$INPUT >input
	for setup in native cps erim-cps cpi erim-cpi; do
		# shellcheck disable=SC2086 # a list of words
		timed "$ROWS" $setup $setup.out "/opt/erim/$ROWS/$setup" $ARGUMENTS <input && status=0 || status=$?
		expect "the exit status of $setup" "$status" "${STATUS:-0}"
		[ -s $setup.out ] || fail "$setup wrote nothing"
		cmp $setup.out native.out >&2
	done
}

"$@"
