export ROWS=500
#!/bin/sh
# SQLite inserts rows into an indexed table, each in a transaction of its own.

stage() {
	{
		echo 'create table log (id integer primary key, text); create index by_text on log (text);'
		seq "$ROWS" | sed "s/.*/insert into log values (&, 'entry ' || (& * 7919 % 10007));/"
	} >inserts.sql
}

workload() {
	sqlite3 -bail log.db <inserts.sql
}

check() {
	expect "the number of rows, and the file's state," \
		"$(sqlite3 log.db 'select count(*), (select * from pragma_integrity_check) from log')" "$ROWS|ok"
}
