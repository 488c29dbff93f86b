#!/bin/sh
# Builds the collections that it is given, from the Linux in /src, into /out.
set -eu
ln -s usr/lib32 /lib32
cd /src
make -s -j"$(nproc)" headers
make -s -j"$(nproc)" -C tools/testing/selftests FORCE_TARGETS=1 TARGETS="$*" \
	INSTALL_PATH=/out/selftests install
find /out/selftests -type f -perm -u+x -exec strip --strip-debug {} + 2>/dev/null || true
