#!/bin/bash
# training.sh STRESSOR...: each for a second, between two of the emulator's marks.
set -e
iskios-mark
for name; do
	echo "$name" >&2
	# Some refuse to run as root.
	setpriv --reuid 65534 --regid 65534 --clear-groups \
		stress-ng --"$name" 1 --timeout 1 --temp-path /tmp 2>&1
	iskios-mark
done
