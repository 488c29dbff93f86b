export BYTES=8M
#!/bin/sh
# GnuPG encrypts a file with a passphrase.
export GNUPGHOME=/tmp/gnupg

gpg_with_passphrase() {
	gpg --batch --quiet --no-autostart --no-symkey-cache --pinentry-mode loopback \
		--passphrase benchmark "$@"
}

prepare() {
	mkdir -m 700 "$GNUPGHOME"
	head -c "$BYTES" /dev/zero >plain
}

workload() {
	gpg_with_passphrase --symmetric --cipher-algo AES256 --compress-algo none --s2k-count 65536 plain
}

check() {
	gpg_with_passphrase --decrypt plain.gpg | cmp - plain >&2
}
