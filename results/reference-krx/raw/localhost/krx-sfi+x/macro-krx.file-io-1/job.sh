export RECORDS=512
#!/bin/sh
# Stands in for IOzone, which is not free: dd writes, rewrites, reads and rereads one file.
RECORD_SIZE=65536

in_records() {
	dd bs="$RECORD_SIZE" count="$RECORDS" "$@"
}

workload() {
	in_records if=/dev/zero of=file
	in_records if=/dev/zero of=file conv=notrunc
	in_records if=file of=/dev/null
	in_records if=file of=/dev/null
}

check() {
	expect "the number of whole passes" "$(grep -cx "$RECORDS+0 records out" output)" 4
	head -c $((RECORD_SIZE * RECORDS)) /dev/zero | cmp - file >&2
	report work "$(awk "BEGIN { printf \"%.3f\", 4 * $RECORD_SIZE * $RECORDS / 1e6 }")"
}
