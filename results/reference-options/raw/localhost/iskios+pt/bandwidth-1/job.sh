set -e
# Left alone, LMBench calibrates these for minutes, and prints results on standard error.
export ENOUGH=1000000 TIMING_O=0 LOOP_O=0
N=1
row() {
	echo "@begin $1"
	shift
	iskios-mark
	timeout -k 5 120 "$@" 2>&1 && status=0 || status=$?
	iskios-mark
	printf '\n@end %d\n' "$status"
}
head -c 8M /dev/zero >/var/tmp/file

set +e
row pipe bw_pipe -N $N
row unix bw_unix -N $N
bw_tcp -s
sleep 1
row tcp bw_tcp -N $N -m 64k localhost
timeout 5 bw_tcp -S localhost
row file bw_file_rd -N $N 8m io_only /var/tmp/file
row mmap bw_mmap_rd -N $N 8m mmap_only /var/tmp/file
