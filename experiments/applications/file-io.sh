#!/bin/sh
# Stands in for IOzone, which is not free: dd writes, rewrites, reads and rereads one file.
RECORD=65536

in_records() {
	dd bs="$RECORD" count="$RECORDS" "$@"
}

workload() {
	in_records if=/dev/zero of=file
	in_records if=/dev/zero of=file conv=notrunc
	in_records if=file of=/dev/null
	in_records if=file of=/dev/null
}

check() {
	expect "the number of whole passes" "$(grep -cx "$RECORDS+0 records out" output)" 4
	head -c $((RECORD * RECORDS)) /dev/zero | cmp - file >&2
	report work "$(awk "BEGIN { printf \"%.3f\", 4 * $RECORD * $RECORDS / 1e6 }")"
}
