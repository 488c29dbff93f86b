#!/bin/sh
# NGINX serves the pages of ROWS over TLS. Each of WORKERS has a CPU, a port and a client.
# shellcheck source=experiments/erim/guest/common.sh
. /opt/erim/guest/common.sh

FIRST_PORT=8443
workers=$(seq 0 $((${WORKERS:-1} - 1)))

prepare() {
	mkdir -p site
	echo page >site/page
	openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=a -keyout key -out certificate 2>/dev/null
	cp "/opt/erim/lib/ossl-modules/$ERIM_PACKAGE.cnf" locking.cnf
	sed 's/^lock = yes/lock = no/' locking.cnf >unlocked.cnf
}

# The arguments start the server.
serve() {
	for cpu in $workers; do
		sed "s/@PORT@/$((FIRST_PORT + cpu))/" "$HERE/nginx.conf" >"nginx-$cpu.conf"
		taskset -c "$cpu" chrt -f 2 "$@" nginx -e stderr -c "$PWD/nginx-$cpu.conf" -g "pid $PWD/$cpu.pid;"
		until pgrep -P "$(cat "$cpu.pid" 2>/dev/null)" >worker 2>/dev/null; do sleep 0.1; done
	done
}

stop() {
	for cpu in $workers; do
		kill "$(cat "$cpu.pid")"
		while [ -e "$cpu.pid" ]; do sleep 0.1; done
	done
}

# Under which protection keys a session's keys lie. A locked process would not let root look.
probe() {
	for setup in control protected; do
		if [ $setup = control ]; then serve env; else serve env OPENSSL_CONF=unlocked.cnf; fi
		echo "$setup: $(find_session_key "$(cat worker)" | tr -d ' ')"
		stop
	done
}

fetch() {
	clients=
	for cpu in $workers; do
		# shellcheck disable=SC2086 # a list of words
		taskset -c "$cpu" tls-client $((FIRST_PORT + cpu)) "$CONNECTIONS" "$ROUNDS" "$1" $ROWS &
		clients="$clients $!"
	done
	for client in $clients; do wait "$client"; done
	stop
}

measure() {
	expect "the key of the session keys' pages" "$(probe | sed 's/ 8$/ 0/' | tr '\n' ' ')" \
		"control: 0 protected: 15 "
	echo -1 >/proc/sys/kernel/sched_rt_runtime_us
	# A whole answer has to fit.
	echo 4096 1048576 4194304 | tee /proc/sys/net/ipv4/tcp_rmem >/proc/sys/net/ipv4/tcp_wmem
	for row in $ROWS; do
		seq 100000 | head -c "${row%%kb*}K" >"site/${row%%kb*}"
	done
	serve env
	fetch native
	case $ERIM_WAY in
	none) serve env OPENSSL_CONF=unlocked.cnf ;;
	module) serve env OPENSSL_CONF=locking.cnf ;;
	tracer) serve env OPENSSL_CONF=locking.cnf erim-run ;;
	esac
	fetch erim
}

prepare
"$1"
