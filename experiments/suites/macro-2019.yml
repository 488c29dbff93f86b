# The rows of the 2019 paper's Table 2. docs/applications.md explains the fields.
kind: applications
seconds: 30
benchmarks:
  apache: {same_as: macro}
  kbuild:
    script: kbuild
    unit: sec
    packages: [binutils, binutils-x86-64-linux-gnu, cpp-12, gcc, gcc-12, libc6-dev, libgcc-12-dev,
               libgcc-s1, linux-libc-dev, make]
    files: [usr/bin/bc, usr/bin/xz]
    # Without it Kbuild gets other flags for its own tools, and builds them again.
    on_i386: {files: [usr/bin/getconf]}
    small: {FOLDERS: kernel, GOAL: kernel/range.o, FUNCTION: add_range}
    full:
      FOLDERS: block|certs|crypto|drivers/[^gn][^/]*|drivers/(gpio|n[^e][^/]*)|fs|init|io_uring|ipc|kernel|lib|mm|security|sound|tools|usr|virt
      GOAL: vmlinux
      FUNCTION: start_kernel
    full_memory_mib: 3072
  gnupg:
    script: gnupg
    unit: sec
    files: [usr/bin/gpg]
    small: {BYTES: 8M}
    full: {BYTES: 1G}
    full_memory_mib: 3072
  openssl: {same_as: macro}
  pybench:
    script: interpreter
    unit: rounds/s
    packages: [libpython3.11-minimal]
    files: [usr/bin/python3.11]
    small: {INTERPRETER: python3.11, PROGRAM: mix.py, ROUNDS: 100}
    full: {INTERPRETER: python3.11, PROGRAM: mix.py, ROUNDS: 30000}
  phpbench:
    script: interpreter
    unit: rounds/s
    files: [usr/bin/php8.2, usr/share/zoneinfo/UTC, usr/share/zoneinfo/Etc/UTC]
    small: {INTERPRETER: php8.2, PROGRAM: mix.php, ROUNDS: 100}
    full: {INTERPRETER: php8.2, PROGRAM: mix.php, ROUNDS: 30000}
  postmark: {same_as: macro}
  sqlite:
    script: sqlite
    unit: sec
    files: [usr/bin/sqlite3]
    small: {ROWS: 500}
    full: {ROWS: 100000}
  redis:
    script: redis
    unit: gets/s
    files: [usr/bin/redis-server, usr/bin/redis-check-rdb, usr/bin/redis-cli, usr/bin/redis-benchmark]
    small: {REQUESTS: 32000}
    full: {REQUESTS: 16000000}
  nginx: {same_as: macro}
  memcached:
    script: memcached
    unit: gets/s
    files: [usr/bin/memcached, usr/bin/memcslap, usr/bin/memcstat, usr/bin/memcping]
    small: {KEYS: 500}
    full: {KEYS: 100000}
    full_memory_mib: 1536
