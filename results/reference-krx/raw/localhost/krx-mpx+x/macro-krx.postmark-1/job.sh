export FILES=20
export TRANSACTIONS=500
#!/bin/sh
# A mail server's files, of 5 to 512 KiB. PostMark's own clock has whole seconds only.

workload() {
	mkdir mail
	postmark <<-END
		set location mail
		set size 5120 524288
		set number $FILES
		set transactions $TRANSACTIONS
		run
		quit
	END
}

check() {
	! grep -qi error output || fail "PostMark says: $(grep -i -m 1 error output)"
	# Each transaction creates or deletes a file.
	counted=$(awk '/Mixed with transactions/ { sum += $4 } END { print sum }' output)
	expect "the number of transactions" "$counted" "$TRANSACTIONS"
	expect "what is left of its files" "$(ls mail)" ""
	report work "$TRANSACTIONS"
}
