kind: applications
seconds: 15
benchmarks:
  set-path:
    script: set-path
    unit: writes/s
    small: {WRITES: 20000}
    full: {WRITES: 2000000}
