export KEYS=500
#!/bin/sh
# memcslap stores some keys in Memcached, and each of its threads reads as many.
export SERVER=memcached
CLIENTS=4

count() {
	memcstat --servers=127.0.0.1 | sed -n "s/^[[:space:]]*$1: //p"
}

prepare() {
	memcached -d -u nobody -l 127.0.0.1 -m 1024 -t "$(nproc)"
	wait_for memcping --servers=127.0.0.1
}

workload() {
	memcslap --servers=127.0.0.1 --test=get --concurrency=$CLIENTS --execute-number="$KEYS"
}

check() {
	expect "the number of keys found" "$(count get_hits)" $((CLIENTS * KEYS))
	report work $((CLIENTS * KEYS))
}
