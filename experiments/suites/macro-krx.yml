# The rows of kR^X's Tables 3 and 4. docs/applications.md explains the fields.
kind: applications
seconds: 30
benchmarks:
  apache: {same_as: macro}
  pgbench: {same_as: macro}
  kbuild: {same_as: macro-2019}
  kextract:
    script: kextract
    unit: sec
    files: [usr/bin/tar, usr/bin/xz]
    small: {FOLDERS: crypto}
    full: {FOLDERS: arch fs include kernel mm net}
    full_memory_mib: 2048
  gnupg: {same_as: macro-2019}
  openssl: {same_as: macro}
  pybench: {same_as: macro-2019}
  phpbench: {same_as: macro-2019}
  file-io:
    script: file-io
    unit: MB/s
    files: [usr/bin/dd]
    small: {RECORDS: 512}
    full: {RECORDS: 16384}
    full_memory_mib: 3072
  dbench:
    script: dbench
    unit: MB/s
    files: [usr/bin/dbench]
    small: {OPERATIONS: 10000, ROUNDS: 1}
    # Only the whole trace cleans up after itself, and so can be repeated.
    full: {OPERATIONS: 458344, ROUNDS: 4}
    full_memory_mib: 1024
  postmark: {same_as: macro}
