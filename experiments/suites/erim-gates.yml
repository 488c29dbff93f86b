# ERIM's Table 2, and what making code costs a locked process. docs/erim.md explains the fields.
kind: erim
seconds: 10
unit: ns
benchmarks:
  calls:
    script: gates
    rows: [inlined, direct, indirect, private-stack]
    setups: [plain, erim, getpid]
    small: {ROUNDS: 20000}
    full: {ROUNDS: 20000000}
  new-code:
    script: new-code
    rows: [new-code]
    setups: [plain, erim]
    needs_interception: true
    small: {ROUNDS: 20}
    full: {ROUNDS: 20000}
