#!/bin/sh
# SPDX-License-Identifier: MIT
# In the build root: compiles a program in one of the set-ups of the paper's Figure 2.
#   with-safe-pointers.sh erim|erim-iskios native|cps|cpi|erim-cps|erim-cpi ARGUMENT...
set -eu
package=$1 setup=$2
shift 2

[ "$package" = erim ] || set -- -DERIM_ISKIOS "$@"
case $setup in *cpi) set -- -DERIM_CPI "$@" ;; esac
case $setup in
cps | cpi) set -- -DERIM_POINTERS_UNGUARDED "$@" /passes/unguarded/liberim-pointers.a ;;
erim-*) set -- "$@" "/passes/lib/lib$package-pointers.a" "/passes/lib/lib$package.a" ;;
esac
[ "$setup" = native ] ||
	set -- -fpass-plugin=/passes/lib/erim-passes.so -include erim/safe_pointers.h "$@"
exec clang-22 -O2 -w -s -I/passes/include "$@" -lm
