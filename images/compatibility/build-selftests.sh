#!/bin/sh
# Builds the collection that it is given, from the Linux in /src, into /out.
set -eu
ln -s usr/lib32 /lib32
cd /src
make -s -j"$(nproc)" headers
make -s -j"$(nproc)" -C tools/testing/selftests FORCE_TARGETS=1 TARGETS="$1" \
	INSTALL_PATH=/out/selftests install
if [ "$1" = mm ]; then
	cd tools/testing/selftests/mm
	sed -i 's/pkey_reg = eax;/pkey_reg = eax \& ~kernel_bits;/
		s/eax = pkey_reg;/eax = pkey_reg | kernel_bits;/' pkey-x86.h
	[ "$(grep -c kernel_bits pkey-x86.h)" = 2 ]
	for bits in 32 64; do
		gcc -m$bits -mxsave -O2 -no-pie -D_GNU_SOURCE= -I. -I/src/tools/include \
			-isystem /src/usr/include /user-keys.c -o /out/selftests/mm/user_keys_$bits
	done
fi
find /out/selftests -type f -perm -u+x -exec strip --strip-debug {} + 2>/dev/null || true
