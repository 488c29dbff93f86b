export OPERATIONS=10000
export ROUNDS=1
#!/bin/sh
# DBench replays its trace of a file server's client.
#
# It repeats the trace until a time is up, and so does less work on a slower kernel. Only an
# operation that fails ends it sooner. So the load ends in one, whose line shows how far it came.

stage() {
	head -n "$OPERATIONS" /usr/share/dbench/client.txt >trace
}

prepare() {
	mkdir share
	for _ in $(seq "$ROUNDS"); do
		cat trace
	done >load
	printf '%s\n' 'Unlink "\clients\client1\end-of-load" 0x6 NT_STATUS_OK' >>load
}

workload() {
	dbench --loadfile=load --directory=share --timelimit=86400 1 || [ $? = 1 ]
}

check() {
	expect "the line at which it stopped" "$(field 'ERROR: child 0 failed at line')" \
		$((OPERATIONS * ROUNDS + 1))
	# It starts each complaint about an operation with that operation's line.
	expect "the number of failed operations" "$(grep -c '^[[(][0-9]*[])] ' output)" 1
	report work "$(awk '/^(ReadX|WriteX) / { sum += $5 } END { printf "%.3f", sum / 1e6 }' load)"
}
