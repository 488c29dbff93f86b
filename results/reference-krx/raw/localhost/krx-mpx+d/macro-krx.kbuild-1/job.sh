export FOLDERS=kernel
export GOAL=kernel/range.o
export FUNCTION=add_range
#!/bin/sh
# Compiles Linux's smallest configuration. Its generated headers are made on the host.
export KBUILD_BUILD_TIMESTAMP=0 KBUILD_BUILD_USER=root KBUILD_BUILD_HOST=localhost

stage() {
	mkdir source
	cd source || exit
	tar -xf /usr/src/linux-source-*.tar.xz --strip-components=1 --no-same-owner
	make -s tinyconfig prepare
	# Kconfig reads its files everywhere. The rest is kept only where the goal needs it.
	find . -regextype posix-extended \( -type f -o -type l \) ! -name 'Kconfig*' \
		! -regex "\./([^/]+|(arch/x86|include|scripts|$FOLDERS)/.*)" -delete
	find . -type d -empty -delete
}

workload() {
	make -s -j"$(nproc)" -C source "$GOAL"
}

check() {
	nm "source/$GOAL" | grep -q " T $FUNCTION$" || fail "$GOAL lacks the function $FUNCTION"
}
