# ERIM's Tables 3 and 4 and its Figure 1. docs/erim.md explains the fields.
kind: erim
seconds: 60
unit: req/s
benchmarks:
  1-worker: &server
    script: nginx
    rows: [0kb, 1kb, 2kb, 4kb, 8kb, 16kb, 32kb, 64kb, 128kb]
    setups: [native, erim]
    gated: {erim: native}
    small: {CONNECTIONS: 25, ROUNDS: 4}
    full: {CONNECTIONS: 75, ROUNDS: 500}
  3-workers:
    <<: *server
    cpus: 3
    rows: [0kb-3-workers, 1kb-3-workers, 2kb-3-workers, 4kb-3-workers, 8kb-3-workers]
  5-workers:
    <<: *server
    cpus: 5
    rows: [0kb-5-workers, 1kb-5-workers, 2kb-5-workers, 4kb-5-workers]
  10-workers:
    <<: *server
    cpus: 10
    rows: [0kb-10-workers, 1kb-10-workers, 2kb-10-workers]
