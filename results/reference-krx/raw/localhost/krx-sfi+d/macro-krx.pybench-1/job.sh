export INTERPRETER=python3.11
export PROGRAM=mix.py
export ROUNDS=100
#!/bin/sh
# Python or PHP runs a mix of calls, strings and tables, which checks its own answers.

stage() {
	cp "/inputs/$PROGRAM" .
}

workload() {
	"$INTERPRETER" "$PROGRAM" "$ROUNDS"
}

check() {
	expect "the number of right rounds" "$(field right)" "$ROUNDS"
	report work "$ROUNDS"
}
