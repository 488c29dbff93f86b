#!/bin/sh
# Builds each C file of /src into /out, for 32 bits if its name ends so.
set -eu
ln -s usr/lib32 /lib32
for source in /src/*.c; do
	name=$(basename "$source" .c)
	case $name in
	*-32) bits=32 ;;
	*) bits=64 ;;
	esac
	gcc -m$bits -O1 -g -Wall -Wextra -Werror -pthread "$source" -o "/out/$name"
done
