export REQUESTS=32000
#!/bin/sh
# redis-benchmark reads one key from Redis, on 50 connections.
export SERVER=redis-server

prepare() {
	redis-server --bind 127.0.0.1 --save '' --daemonize yes --logfile /tmp/log
	wait_for redis-cli ping
	redis-cli set key:__rand_int__ value >/dev/null
	redis-cli config resetstat >/dev/null
}

workload() {
	redis-benchmark -q -t get -n "$REQUESTS" -c 50 -P 16
}

check() {
	hits=$(redis-cli info stats | sed -n 's/^keyspace_hits:\([0-9]*\).*/\1/p')
	# It sends whole pipelines, so the last ones can go beyond the number asked for.
	[ "$hits" -ge "$REQUESTS" ] || fail "Redis found the key $hits times, not $REQUESTS"
	report work "$hits"
}
