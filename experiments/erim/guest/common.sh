#!/bin/sh
# What the other scripts here share. The job sets ERIM_PACKAGE, and ERIM_WAY to
# module, tracer or none. Each script is run as "SCRIPT measure" or "SCRIPT probe".
set -eu
PATH=/opt/erim/bin:$PATH
HERE=/opt/erim/guest
export HERE

fail() {
	echo "$*" >&2
	exit 1
}

expect() {
	[ "$2" = "$3" ] || fail "$1 is '$2', not '$3'"
}

# Starts a program that locks itself.
intercepted() {
	[ "$ERIM_WAY" != tracer ] || set -- erim-run "$@"
	"$@"
}
