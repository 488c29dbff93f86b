export FOLDERS=crypto
#!/bin/sh
# Unpacks some folders of Linux's source from an xz archive.

stage() {
	mkdir source
	for folder in $FOLDERS; do
		echo "*/$folder"
	done | tar -xf /usr/src/linux-source-*.tar.xz -C source --strip-components=1 --no-same-owner \
		--wildcards --no-wildcards-match-slash -T -
	find source -type f | LC_ALL=C sort | xargs -d '\n' md5sum >sums
	tar -c --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner source | xz -1 >source.tar.xz
	rm -r source
}

workload() {
	tar -xJf source.tar.xz
}

check() {
	expect "the number of files" "$(find source -type f | wc -l)" "$(wc -l <sums)"
	md5sum --check --quiet sums >&2
}
