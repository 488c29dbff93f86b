#!/bin/sh
# Runs a probe as an ordinary user: first its control, and then locked.
#   locking.sh PROGRAM PROBE [CONTROL]    by default, the control is the same probe unlocked
#   locking.sh reserved
# shellcheck source=experiments/erim/guest/common.sh
. /opt/erim/guest/common.sh

try() {
	label=$1
	shift
	{ outcome=$(chroot --userspec=65534:65534 / "$@") || outcome="status $?"; } 2>>/tmp/errors
	echo "$label: $outcome"
}

start='env'
[ "$ERIM_WAY" != tracer ] || start=erim-run
if [ "$1" = reserved ]; then
	if [ "$start" = env ]; then set -- RESERVE_SOCKET=1; else set -- --reserve 0:socket; fi
	try control $start "$@" call_probes socket_inside lock
	try locked $start "$@" call_probes socket_outside lock
	try 'in a new program' $start "$@" call_probes socket_in_new_program lock
else
	if [ $# -gt 2 ]; then try control $start "$1" "$3" lock; else try control "$1" "$2"; fi
	try locked $start "$1" "$2" lock
fi
cat /tmp/errors
rm /tmp/errors
