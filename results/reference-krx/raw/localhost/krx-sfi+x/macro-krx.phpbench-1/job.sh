export INTERPRETER=php8.2
export PROGRAM=mix.php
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
