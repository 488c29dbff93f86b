# The claims of ERIM. docs/claims.md explains the rules and their fields.
#
# Every figure here is the paper's. Tolerances follow the rule in iskios-2021.yml.
# A result is no reason to change one.

formula: iskios-2021
baseline: vanilla
erim_setups: [plain, erim, getpid, native, cps, erim-cps, cpi, erim-cpi]
ties: {row: 2, geomean: 0.3}
least_rows: 66

claims:

  # Protections

  - id: erim-isolation
    section: "3.1, 3.7"
    statement: Untrusted code cannot reach a domain, or write one that is only for integrity.
    rule: checks
    paper: refused
    protection: erim
    has_own_controls: true
    refused:
      erim-read-secret: n/a
      erim-write-readable: n/a

  - id: erim-inspection
    section: "3.4"
    statement: No unsafe wrpkru or xrstor becomes executable, and a JIT compiler's clean code does.
    rule: checks
    paper: refused
    protection: erim
    has_own_controls: true
    refused:
      erim-new-wrpkru: n/a
      erim-new-xrstor: n/a
      erim-execute-only: n/a
      erim-offset-zero: n/a
      erim-seam-forwards: n/a
      erim-seam-backwards: n/a
      erim-file-with-wrpkru: n/a
      erim-new-entrance: n/a
      erim-writable-code: n/a
    works: [erim-jit-code]

  - id: erim-privilege-separation
    section: "3.7"
    statement: System calls can be kept to trusted code.
    rule: checks
    paper: refused
    protection: erim
    has_own_controls: true
    refused:
      erim-reserved-call: n/a

  - id: erim-session-keys
    section: "5"
    statement: NGINX's session keys lie only in the trusted domain.
    rule: checks
    paper: refused
    protection: erim
    has_own_controls: true
    refused:
      erim-session-keys: n/a

  - id: erim-managed-runtime
    section: "5"
    statement: SQLite cannot write to the memory of Node.js.
    rule: checks
    paper: refused
    protection: erim
    has_own_controls: true
    refused:
      erim-sqlite-writes-node: n/a

  - id: erim-safe-region
    section: "5"
    statement: The safe region of CPS and CPI cannot be written.
    rule: checks
    paper: refused
    protection: erim
    has_own_controls: true
    refused:
      erim-safe-region: n/a
      erim-code-pointer: n/a
      erim-object-pointer: n/a

  # Rewriting and inspection

  - id: erim-rewriting
    section: "4"
    statement: Most sequences in a distribution's binaries can be rewritten.
    rule: surveyed
    paper: 1,023 of 1,213
    rewritten_at_least: 84

  - id: erim-scan-time
    section: "6.1"
    statement: The inspection takes a few microseconds a page.
    rule: surveyed
    paper: 3.5 to 6.2 µs
    us_per_page_at_most: 6.2

  - id: erim-tracer-is-dearer
    section: "6"
    statement: Making code costs more under the tracer than under the security module.
    rule: costs
    of: &interception
      {suite: erim-gates, rows: [new-code/erim], variant: erim-tracer, against: erim-module}
    paper: about 10 times as much

  - id: erim-tracer-cost
    section: "6"
    statement: It costs about ten times as much.
    note: Our module inspects the page within the call, which the paper's leaves to trusted code.
    rule: near
    of: *interception
    paper: 900
    tolerance: 300

  # Tables 2 to 6, on vanilla

  - id: erim-switch-cost-on-vanilla
    section: 6.1, Table 2
    statement: A switch adds at most 80 cycles to a call.
    rule: added-cycles
    of:
      {suite: erim-gates on vanilla, variant: erim, against: plain,
       rows: &calls [inlined, direct, indirect]}
    paper: 55 to 80 cycles
    at_most: 80

  - id: erim-switch-beats-getpid-on-vanilla
    section: 6.1, Table 2
    statement: The simplest system call costs more than an indirect call with a switch.
    rule: costs
    of:
      {suite: erim-gates on vanilla, variant: getpid, against: erim,
       rows: [indirect]}
    paper: 152 against 99 cycles

  - id: erim-nginx-on-vanilla
    section: 6.2, Table 4
    statement: NGINX loses under 5% of its throughput at any size.
    rule: below
    of:
      {suite: erim-nginx on vanilla, variant: erim, against: native, take: max,
       rows: &sizes [0kb, 1kb, 2kb, 4kb, 8kb, 16kb, 32kb, 64kb, 128kb]}
    paper: 5

  - id: erim-nginx-workers-on-vanilla
    section: 6.2, Table 3
    statement: More workers do not raise the overhead.
    rule: below
    of:
      {suite: erim-nginx on vanilla, variant: erim, against: native, take: max,
       rows: &workers [0kb-3-workers, 0kb-5-workers, 0kb-10-workers]}
    paper: 5

  - id: erim-sqlite-on-vanilla
    section: "6.3"
    statement: Isolating SQLite costs 4.3% in the geomean.
    rule: near
    of:
      {suite: erim-sqlite on vanilla, variant: erim, against: native,
       rows: &tests ["100", "110", "120", "130", "140", "142", "145", "150", "160", "161", "170",
         "180", "190", "200", "210", "230", "240", "250", "260", "270", "280", "290", "300", "310",
         "320", "400", "410", "500", "510", "520", "980", "990"]}
    paper: 4.3
    tolerance: 2

  - id: erim-sqlite-switches-on-vanilla
    section: 6.3, Table 5
    statement: The tests that switch most often pay more than those that switch seldom.
    rule: dearer
    of:
      {suite: erim-sqlite on vanilla, variant: erim, against: native,
       rows: &busy ["100", "110", "400", "120", "142", "500"]}
    than:
      {suite: erim-sqlite on vanilla, variant: erim, against: native,
       rows: &calm ["310", "161", "160", "230", "270"]}
    paper: 9.41% to 15.42%, against 2.04% to 2.92%

  - id: erim-cps-on-vanilla
    section: 6.4, Figure 2
    statement: ERIM-CPS costs 2.4% in the geomean.
    rule: near
    of:
      {suite: erim-pointers on vanilla, variant: erim-cps, against: native,
       rows: &programs [bzip2, expat, lua, mujs, picosat, zlib]}
    paper: 2.4
    tolerance: 2
    note: Other programs and another pass than the paper's.

  - id: erim-cpi-on-vanilla
    section: 6.4, Figure 2
    statement: ERIM-CPI costs 5.3% in the geomean.
    rule: near
    of:
      {suite: erim-pointers on vanilla, variant: erim-cpi, against: native,
       rows: *programs}
    paper: 5.3
    tolerance: 2
    note: Other programs and another pass than the paper's.

  - id: erim-cps-is-cheaper-on-vanilla
    section: 6.4, Figure 2
    statement: ERIM-CPI costs more than ERIM-CPS.
    rule: costs
    of:
      {suite: erim-pointers on vanilla, variant: erim-cpi, against: erim-cps,
       rows: *programs}
    paper: 5.3% against 2.4%

  # Tables 2 to 6, on iskios

  - id: erim-switch-cost-on-iskios
    section: 6.1, Table 2
    statement: A switch adds at most 80 cycles to a call.
    rule: added-cycles
    of:
      {suite: erim-gates on iskios, variant: erim, against: plain,
       rows: *calls}
    paper: 55 to 80 cycles
    at_most: 80

  - id: erim-switch-beats-getpid-on-iskios
    section: 6.1, Table 2
    statement: The simplest system call costs more than an indirect call with a switch.
    rule: costs
    of:
      {suite: erim-gates on iskios, variant: getpid, against: erim,
       rows: [indirect]}
    paper: 152 against 99 cycles

  - id: erim-nginx-on-iskios
    section: 6.2, Table 4
    statement: NGINX loses under 5% of its throughput at any size.
    rule: below
    of:
      {suite: erim-nginx on iskios, variant: erim, against: native, take: max,
       rows: *sizes}
    paper: 5

  - id: erim-nginx-workers-on-iskios
    section: 6.2, Table 3
    statement: More workers do not raise the overhead.
    rule: below
    of:
      {suite: erim-nginx on iskios, variant: erim, against: native, take: max,
       rows: *workers}
    paper: 5

  - id: erim-sqlite-on-iskios
    section: "6.3"
    statement: Isolating SQLite costs 4.3% in the geomean.
    rule: near
    of:
      {suite: erim-sqlite on iskios, variant: erim, against: native,
       rows: *tests}
    paper: 4.3
    tolerance: 2

  - id: erim-sqlite-switches-on-iskios
    section: 6.3, Table 5
    statement: The tests that switch most often pay more than those that switch seldom.
    rule: dearer
    of:
      {suite: erim-sqlite on iskios, variant: erim, against: native,
       rows: *busy}
    than:
      {suite: erim-sqlite on iskios, variant: erim, against: native,
       rows: *calm}
    paper: 9.41% to 15.42%, against 2.04% to 2.92%

  - id: erim-cps-on-iskios
    section: 6.4, Figure 2
    statement: ERIM-CPS costs 2.4% in the geomean.
    rule: near
    of:
      {suite: erim-pointers on iskios, variant: erim-cps, against: native,
       rows: *programs}
    paper: 2.4
    tolerance: 2
    note: Other programs and another pass than the paper's.

  - id: erim-cpi-on-iskios
    section: 6.4, Figure 2
    statement: ERIM-CPI costs 5.3% in the geomean.
    rule: near
    of:
      {suite: erim-pointers on iskios, variant: erim-cpi, against: native,
       rows: *programs}
    paper: 5.3
    tolerance: 2
    note: Other programs and another pass than the paper's.

  - id: erim-cps-is-cheaper-on-iskios
    section: 6.4, Figure 2
    statement: ERIM-CPI costs more than ERIM-CPS.
    rule: costs
    of:
      {suite: erim-pointers on iskios, variant: erim-cpi, against: erim-cps,
       rows: *programs}
    paper: 5.3% against 2.4%

  # What this project does not run

  - id: erim-wikipedia
    section: "6.2"
    statement: Serving Wikipedia's pages costs 2.7%.
    rule: not-built
    paper: 2.7%
    needs: the snapshot of 2006 and its counts of views

  - id: erim-against-mpx
    section: 6.5, Figure 3a
    statement: SFI with MPX costs NGINX several times as much as ERIM.
    rule: not-built
    paper: 4.2 to 8.5 times
    needs: MemSentry, and a CPU with MPX

  - id: erim-against-vmfunc
    section: 6.5, Figure 3b
    statement: Isolation with VMFUNC costs it more than ERIM.
    rule: not-built
    paper: 7% to 15%, against 2.1% to 5.3%
    needs: Dune and MemSentry, on Linux 3.16

  - id: erim-against-lwc
    section: 6.5, Figure 3c
    statement: So do light-weight contexts.
    rule: not-built
    paper: 20% to over 50%, against under 5%
    needs: their prototype, on FreeBSD 11

  - id: erim-against-webassembly
    section: "6.5"
    statement: SQLite as WebAssembly costs far more than under ERIM.
    rule: not-built
    paper: 81% to 193%
    needs: a build of SQLite with Emscripten
