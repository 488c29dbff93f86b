export SCALE=1
export TRANSACTIONS=400
#!/bin/sh
# pgbench's read and write mix against PostgreSQL.
export SERVER=postgres PGHOST=/tmp PGUSER=nobody PGDATABASE=postgres
PATH=/usr/lib/postgresql/15/bin:$PATH
CLIENTS=4

as_nobody() {
	setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"
}

prepare() {
	as_nobody initdb --no-sync -A trust /tmp/data >/dev/null
	as_nobody pg_ctl -s -w -t 600 -D /tmp/data -l /tmp/log start \
		-o "-k /tmp -h '' -c jit=off -c autovacuum=off -c max_wal_size=256MB"
	pgbench -q -i -I dtGp -s "$SCALE"
}

workload() {
	pgbench -n -c $CLIENTS -t $((TRANSACTIONS / CLIENTS)) --random-seed=1
}

check() {
	books=$(psql -At -c 'select count(*), sum(delta) = (select sum(bbalance) from pgbench_branches)
		from pgbench_history')
	expect "the history's length, and whether it adds up," "$books" "$TRANSACTIONS|t"
	report work "$TRANSACTIONS"
}
