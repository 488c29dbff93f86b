#!/bin/sh
# SQLite's speedtest1 of size SIZE, inside Node.js, on a database in memory.
# shellcheck source=experiments/erim/guest/common.sh
. /opt/erim/guest/common.sh

# V8's own threads would run inside the tests.
run() {
	LD_PRELOAD=/opt/erim/lib/hold_key.so node --single-threaded "$HERE/main.js" "$@"
}

# What a buffer of JavaScript's holds once SQLite has written to it.
probe() {
	echo "control: $(run native probe)"
	echo "protected: $(run erim probe)"
}

measure() {
	expect "the outcome of SQLite's write" "$(probe | tr '\n' ' ')" "control: SQLite protected: key "
	# Hashing would dilute the gates' cost, so it has a run of its own, whose spans the host drops.
	for setup in native erim; do
		run $setup --memdb --size 1 --verify >$setup.out
		grep '^@span' $setup.out | sed 's/^@span [0-9]*/@span -/'
		run $setup --memdb --size "$SIZE"
	done
	expect "the hash of the results" "$(grep 'Verification Hash' erim.out)" \
		"$(grep 'Verification Hash' native.out || echo one)"
}

"$1"
