export LENGTH=6
#!/bin/sh
# OpenSSL's own benchmark of RSA with 4096 bits.

workload() {
	openssl speed -mr -elapsed -seconds "$LENGTH" -multi "$(nproc)" rsa4096
}

check() {
	! grep -qi 'error\|fail' output || fail "a signature was wrong"
	report rate "$(field '+F2:[0-9]*:4096:' | cut -d : -f 1)"
}
