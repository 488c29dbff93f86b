#!/bin/bash
# SPDX-License-Identifier: MIT
# Stands in for ccache as Kbuild compiles a kR^X kernel: compile-in-two-steps.sh COMPILER ARGUMENT...
#
# Its variants and seeds differ in the code generator, which takes a sixth of the time. So the
# optimised bitcode is cached, and shared between them. The object is the same as from one step.
set -eu

CONFIG=include/generated/autoconf.h
VARYING='CONFIG_KRX_(PLUGIN|RANGE_CHECKS|LEVEL|MPX|SHUFFLE|SEED|ENTROPY|XOR_KEYS|DECOYS)\b'

[[ "$*" == *" -Wp,-MMD,"*" -c -o "*.c ]] || exec ccache "$@"
# Code for real mode, and options that put the output's name into the output.
[[ ! "$*" =~ \ (-m16|-gsplit-dwarf|-fprofile-arcs)\  ]] || exec ccache "$@"

source=${*: -1}
object=${*: -2:1}
bitcode=$object.bc
to_bitcode=()
to_object=()
for word in "${@:1:$#-3}"; do
    case $word in
    -fplugin=* | -mllvm=-krx-*) to_object+=("$word") ;;
    -Wp,-MMD,*) to_bitcode+=("$word") dependencies=${word#-Wp,-MMD,} ;;
    *) to_bitcode+=("$word") to_object+=("$word") ;;
    esac
done

trap 'rm -f "$bitcode"' EXIT
# The order of each value's uses steers the code generator.
CCACHE_IGNOREHEADERS=$CONFIG CCACHE_NAMESPACE=$(grep -Ev "$VARYING" $CONFIG | sha256sum | cut -c-32) \
    ccache "${to_bitcode[@]}" -emit-llvm -Xclang -emit-llvm-uselists -o "$bitcode" "$source"

# Another variant's bitcode will do only if no file that went into it names such an option.
mapfile -t files < <(tr -s '\\ ' '\n' <"$dependencies" | grep -Ev "^$|:$|$CONFIG$")
grep -Eq "$VARYING" "${files[@]}" && found=0 || found=$?
if [ "$found" = 1 ]; then
    "${to_object[@]}" -Qunused-arguments -Xclang -disable-llvm-passes -o "$object" "$bitcode"
else
    ccache "$@"
fi
