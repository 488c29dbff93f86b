#!/bin/sh
# Runs in a guest: each argument is a shell command, and gets a process of its own.
# The marks let the host cut both the output and the kernel's log into one part each.
PATH="$PWD:$PATH"
number=0
for probe; do
    # Probes share their executables, and some get them blacklisted.
    [ ! -e /proc/pkk/blacklist ] || echo clear >/proc/pkk/blacklist
    echo "@@ probe $number" >/dev/kmsg
    echo "@@ probe $number"
    (eval "$probe") 2>&1
    printf '\n@@ status %d\n' "$?"
    number=$((number + 1))
done
echo "@@ probe $number" >/dev/kmsg
