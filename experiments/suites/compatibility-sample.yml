# A minute of the suites `selftests` and `stress`, which the small, measured kernels can run too.
kind: compatibility
must_pass: true
benchmarks:
  sigaltstack: {script: selftests, arguments: [sigaltstack], selftests: [sigaltstack], seconds: 30}
  stress:
    script: stress
    arguments: [stressors, "1", fork, mmap, sigsegv, rename, udp]
    files: [usr/bin/stress-ng]
    seconds: 60
