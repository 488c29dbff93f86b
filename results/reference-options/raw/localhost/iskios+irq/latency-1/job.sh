set -e
# Left alone, LMBench calibrates these for minutes, and prints results on standard error.
export ENOUGH=200000 TIMING_O=0 LOOP_O=0
N=1
row() {
	echo "@begin $1"
	shift
	iskios-mark
	timeout -k 5 120 "$@" 2>&1 && status=0 || status=$?
	iskios-mark
	printf '\n@end %d\n' "$status"
}
mkdir -p /var/tmp/lmbench
cp "$(command -v hello)" /var/tmp/lmbench/hello
/var/tmp/lmbench/hello
head -c 8M /dev/zero >/var/tmp/lmbench/file

set +e
row syscall lat_syscall -N $N null
row open-close lat_syscall -N $N open /var/tmp/lmbench/file
row read lat_syscall -N $N read
row write lat_syscall -N $N write
row select-10 lat_select -N $N -n 10 file
row select-100-tcp lat_select -N $N -n 100 tcp
row select-200 lat_select -N $N -n 200 file
row stat lat_syscall -N $N stat /var/tmp/lmbench/file
row fstat lat_syscall -N $N fstat /var/tmp/lmbench/file
row fcntl lat_fcntl -N $N
row mmap lat_mmap -N $N 8m /var/tmp/lmbench/file
row fork-exit lat_proc -N $N fork
row fork-execve lat_proc -N $N exec
row fork-sh lat_proc -N $N shell
row sigaction lat_sig -N $N install
row signal lat_sig -N $N catch
row protection-fault lat_sig -N $N prot /var/tmp/lmbench/file
row page-fault lat_pagefault -N $N /var/tmp/lmbench/file
row pipe lat_pipe -N $N
row unix lat_unix -N $N
lat_tcp -s
sleep 1
row tcp lat_tcp -N $N localhost
timeout 5 lat_tcp -S localhost
lat_udp -s
sleep 1
row udp lat_udp -N $N localhost
timeout 5 lat_udp -S localhost
row context-switch lat_ctx -N $N -s 0 2
