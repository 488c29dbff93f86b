# The claims of kR^X. docs/claims.md explains the rules and their fields.
#
# Every figure here is the paper's. Rules and tolerances are those of iskios-2021.yml, and were set
# without sight of any result of these kernels. A result is no reason to change one.

formula: krx
tables: krx
baseline: vanilla
ties: {row: 2, geomean: 0.3}
least_rows: 66

claims:

  # Protections

  - id: krx-unreadable-code
    section: 5.1.2, 5.1.3, 7.3
    statement: Kernel and module code cannot be read.
    rule: checks
    paper: refused
    protection: range-checks
    refused:
      read-code: goes-through
      read-module-code: goes-through
      read-code-nofault: goes-through

  - id: krx-unreadable-tables
    section: 5.1.1
    statement: Nor can the tables that point into the code.
    rule: checks
    paper: refused
    protection: range-checks
    refused:
      read-exception-table: goes-through
      read-jump-table: goes-through
      read-module-jump-table: goes-through

  - id: krx-no-synonyms
    section: 5.1.1
    statement: The direct map holds no alias of any code.
    rule: checks
    paper: refused
    protection: layout
    refused:
      read-code-alias: goes-through
      read-module-code-alias: goes-through

  - id: krx-shuffled-code
    section: 5.2.1, 7.3
    statement: A leaked function pointer does not locate the code behind it.
    rule: checks
    paper: refused
    protection: shuffle
    refused:
      leaked-function-pointer: goes-through

  - id: krx-encrypted-returns
    section: 5.2.2, 7.3
    statement: With encryption, a reader of the stack learns no return address.
    rule: checks
    paper: refused
    protection: xor-keys
    refused:
      stacked-return-addresses: goes-through

  - id: krx-decoys
    section: 5.2.2, 7.3
    statement: With decoys, each return address lies beside one that leads to a tripwire.
    rule: checks
    paper: 1 guess in 2
    protection: decoys
    refused:
      stacked-return-addresses: goes-through
      follow-decoy: works

  - id: krx-mixed-code
    section: "6"
    statement: A kernel with unreadable code runs unprotected modules too.
    rule: checks
    paper: works
    protection: range-checks
    refused:
      read-code: goes-through
    works: [unprotected-module]

  - id: krx-tracing
    section: "6"
    statement: ftrace and KProbes work on unreadable code.
    rule: checks
    paper: works
    protection: tracing
    refused:
      read-code: goes-through
    works: {trace-function: n/a, probe-function: n/a}

  # What each level removes. These have the tolerance of a size.

  - id: krx-removed-flag-saves
    section: 5.1.2
    statement: O1 removes up to 94% of the pairs of pushfq and popfq.
    rule: counted-share
    share: flag-saves
    paper: 94
    tolerance: 23.5

  - id: krx-removed-leas
    section: 5.1.2
    statement: O2 removes the lea of 95% of the checks.
    rule: counted-share
    share: leas
    paper: 95
    tolerance: 23.8

  - id: krx-removed-checks
    section: 5.1.2
    statement: O3 removes about one check in two.
    rule: counted-share
    share: checks
    paper: 50
    tolerance: 12.5

  - id: krx-safe-reads
    section: 5.1.2
    statement: Reads of absolute and %rip-relative addresses are 4% of all reads.
    rule: counted-share
    share: safe-reads
    paper: 4
    tolerance: 2

  # Table 1

  - id: krx-latency-sfi
    section: 7.2, Table 1
    statement: SFI adds 10.86% to latency on average.
    rule: near
    of: {suite: krx-latency, variant: krx-sfi-O3}
    paper: 10.86
    tolerance: 2.7

  - id: krx-latency-sfi-max
    section: 7.2, Table 1
    statement: SFI adds up to 24.82% to latency.
    rule: near
    of: {suite: krx-latency, variant: krx-sfi-O3, take: max}
    paper: 24.82
    tolerance: 8.3

  - id: krx-latency-mpx
    section: 7.2, Table 1
    statement: MPX adds 1.35% to latency on average.
    rule: near
    of: {suite: krx-latency, variant: krx-mpx}
    paper: 1.35
    tolerance: 2

  - id: krx-latency-mpx-max
    section: 7.2, Table 1
    statement: MPX adds up to 6.27% to latency.
    rule: near
    of: {suite: krx-latency, variant: krx-mpx, take: max}
    paper: 6.27
    tolerance: 2.1

  - id: krx-latency-d
    section: 7.2, Table 1
    statement: D adds 6.21% to latency on average.
    rule: near
    of: {suite: krx-latency, variant: krx-d}
    paper: 6.21
    tolerance: 2

  - id: krx-latency-d-max
    section: 7.2, Table 1
    statement: D adds up to 15.03% to latency.
    rule: near
    of: {suite: krx-latency, variant: krx-d, take: max}
    paper: 15.03
    tolerance: 5

  - id: krx-latency-x
    section: 7.2, Table 1
    statement: X adds 9.3% to latency on average.
    rule: near
    of: {suite: krx-latency, variant: krx-x}
    paper: 9.3
    tolerance: 2.3

  - id: krx-latency-x-max
    section: 7.2, Table 1
    statement: X adds up to 18.3% to latency.
    rule: near
    of: {suite: krx-latency, variant: krx-x, take: max}
    paper: 18.3
    tolerance: 6.1

  - id: krx-bandwidth-sfi
    section: 7.2, Table 1
    statement: SFI takes 2.78% of the bandwidth on average.
    rule: near
    of: {suite: krx-bandwidth, variant: krx-sfi-O3}
    paper: 2.78
    tolerance: 2

  - id: krx-bandwidth-sfi-max
    section: 7.2, Table 1
    statement: SFI takes up to 6.43% of the bandwidth.
    rule: near
    of: {suite: krx-bandwidth, variant: krx-sfi-O3, take: max}
    paper: 6.43
    tolerance: 2.1

  - id: krx-bandwidth-mpx
    section: 7.2, Table 1
    statement: MPX takes 0.34% of the bandwidth on average.
    rule: near
    of: {suite: krx-bandwidth, variant: krx-mpx}
    paper: 0.34
    tolerance: 2

  - id: krx-bandwidth-mpx-max
    section: 7.2, Table 1
    statement: MPX takes up to 1.43% of the bandwidth.
    rule: near
    of: {suite: krx-bandwidth, variant: krx-mpx, take: max}
    paper: 1.43
    tolerance: 0.5

  - id: krx-bandwidth-d
    section: 7.2, Table 1
    statement: D takes 1.66% of the bandwidth on average.
    rule: near
    of: {suite: krx-bandwidth, variant: krx-d}
    paper: 1.66
    tolerance: 2

  - id: krx-bandwidth-d-max
    section: 7.2, Table 1
    statement: D takes up to 3.71% of the bandwidth.
    rule: near
    of: {suite: krx-bandwidth, variant: krx-d, take: max}
    paper: 3.71
    tolerance: 1.2

  - id: krx-bandwidth-x
    section: 7.2, Table 1
    statement: X takes 3.71% of the bandwidth on average.
    rule: near
    of: {suite: krx-bandwidth, variant: krx-x}
    paper: 3.71
    tolerance: 2

  - id: krx-bandwidth-x-max
    section: 7.2, Table 1
    statement: X takes up to 4.4% of the bandwidth.
    rule: near
    of: {suite: krx-bandwidth, variant: krx-x, take: max}
    paper: 4.4
    tolerance: 1.5

  - id: krx-flag-saves-cost
    section: 5.1.2
    statement: Saving the flags at every check is expensive.
    rule: costs
    of: {suite: krx-latency, variant: krx-sfi-O0, against: krx-sfi-O1}
    paper: expensive

  - id: krx-later-levels-help
    section: 5.1.2
    statement: Removing the leas and coalescing the checks lowers the latency further.
    rule: costs
    of: {suite: krx-latency, variant: krx-sfi-O1, against: krx-sfi-O3}
    paper: lower

  - id: krx-latency-mpx-helps
    section: 7.2, Table 1
    statement: SFI adds more latency than MPX.
    rule: costs
    of: {suite: krx-latency, variant: krx-sfi-O3, against: krx-mpx}
    paper: 10.86% against 1.35%

  - id: krx-bandwidth-mpx-helps
    section: 7.2, Table 1
    statement: SFI takes more bandwidth than MPX.
    rule: costs
    of: {suite: krx-bandwidth, variant: krx-sfi-O3, against: krx-mpx}
    paper: 2.78% against 0.34%

  - id: krx-latency-x-over-d
    section: 7.2, Table 1
    statement: Encryption adds more latency than decoys.
    rule: costs
    of: {suite: krx-latency, variant: krx-x, against: krx-d}
    paper: 9.3% against 6.21%

  - id: krx-latency-worst-rows
    section: 7.2, Table 1
    statement: open/close, read/write, fork+execve, select on TCP, pipes and sockets suffer the most.
    note: The paper names no variant, so this is judged on SFI, as a group.
    rule: dearer
    of:
      suite: krx-latency
      variant: krx-sfi-O3
      rows: &worst [open-close, read, write, fork-execve, select-100-tcp, pipe, unix, tcp, udp]
    than: {suite: krx-latency, variant: krx-sfi-O3, without: *worst}
    paper: the most

  # Table 2

  - id: krx-latency-seg
    section: 7.2, Table 2
    statement: SEG adds 0.33% to latency on average.
    rule: near
    of: {suite: krx-latency-32, variant: krx-seg, against: vanilla-32}
    paper: 0.33
    tolerance: 2

  - id: krx-latency-seg-max
    section: 7.2, Table 2
    statement: SEG adds up to 10.66% to latency.
    rule: near
    of: {suite: krx-latency-32, variant: krx-seg, against: vanilla-32, take: max}
    paper: 10.66
    tolerance: 3.6

  - id: krx-latency-seg-d
    section: 7.2, Table 2
    statement: SEG+D adds 6.63% to latency on average.
    rule: near
    of: {suite: krx-latency-32, variant: krx-seg+d, against: vanilla-32}
    paper: 6.63
    tolerance: 2

  - id: krx-latency-seg-d-max
    section: 7.2, Table 2
    statement: SEG+D adds up to 16.22% to latency.
    rule: near
    of: {suite: krx-latency-32, variant: krx-seg+d, against: vanilla-32, take: max}
    paper: 16.22
    tolerance: 5.4

  - id: krx-latency-seg-x
    section: 7.2, Table 2
    statement: SEG+X adds 8.98% to latency on average.
    rule: near
    of: {suite: krx-latency-32, variant: krx-seg+x, against: vanilla-32}
    paper: 8.98
    tolerance: 2.2

  - id: krx-latency-seg-x-max
    section: 7.2, Table 2
    statement: SEG+X adds up to 20.46% to latency.
    rule: near
    of: {suite: krx-latency-32, variant: krx-seg+x, against: vanilla-32, take: max}
    paper: 20.46
    tolerance: 6.8

  - id: krx-bandwidth-seg
    section: 7.2, Table 2
    statement: SEG takes 0.68% of the bandwidth on average.
    rule: near
    of: {suite: krx-bandwidth-32, variant: krx-seg, against: vanilla-32}
    paper: 0.68
    tolerance: 2

  - id: krx-bandwidth-seg-max
    section: 7.2, Table 2
    statement: SEG takes up to 2.46% of the bandwidth.
    rule: near
    of: {suite: krx-bandwidth-32, variant: krx-seg, against: vanilla-32, take: max}
    paper: 2.46
    tolerance: 0.8

  - id: krx-bandwidth-seg-d
    section: 7.2, Table 2
    statement: SEG+D takes 2.57% of the bandwidth on average.
    rule: near
    of: {suite: krx-bandwidth-32, variant: krx-seg+d, against: vanilla-32}
    paper: 2.57
    tolerance: 2

  - id: krx-bandwidth-seg-d-max
    section: 7.2, Table 2
    statement: SEG+D takes up to 5.95% of the bandwidth.
    rule: near
    of: {suite: krx-bandwidth-32, variant: krx-seg+d, against: vanilla-32, take: max}
    paper: 5.95
    tolerance: 2

  - id: krx-bandwidth-seg-x
    section: 7.2, Table 2
    statement: SEG+X takes 3.16% of the bandwidth on average.
    rule: near
    of: {suite: krx-bandwidth-32, variant: krx-seg+x, against: vanilla-32}
    paper: 3.16
    tolerance: 2

  - id: krx-bandwidth-seg-x-max
    section: 7.2, Table 2
    statement: SEG+X takes up to 5.23% of the bandwidth.
    rule: near
    of: {suite: krx-bandwidth-32, variant: krx-seg+x, against: vanilla-32, take: max}
    paper: 5.23
    tolerance: 1.7

  - id: krx-latency-seg-x-over-d
    section: 7.2, Table 2
    statement: With SEG too, encryption adds more latency than decoys.
    rule: costs
    of: {suite: krx-latency-32, variant: krx-seg+x, against: krx-seg+d}
    paper: 8.98% against 6.63%

  # Table 3

  - id: krx-macro-sfi
    section: 7.2, Table 3
    statement: SFI costs the applications 2.15% on average.
    note: The table's own rows give 2.28%.
    rule: near
    of: {suite: krx-applications, variant: krx-sfi-O3}
    paper: 2.15
    tolerance: 2

  - id: krx-macro-mpx
    section: 7.2, Table 3
    statement: MPX costs the applications 0.45% on average.
    note: The table's own rows give 0.31%.
    rule: near
    of: {suite: krx-applications, variant: krx-mpx}
    paper: 0.45
    tolerance: 2

  - id: krx-macro-sfi-d
    section: 7.2, Table 3
    statement: SFI+D costs the applications 4.04% on average.
    rule: near
    of: {suite: krx-applications, variant: krx-sfi+d}
    paper: 4.04
    tolerance: 2

  - id: krx-macro-sfi-x
    section: 7.2, Table 3
    statement: SFI+X costs the applications 3.63% on average.
    rule: near
    of: {suite: krx-applications, variant: krx-sfi+x}
    paper: 3.63
    tolerance: 2

  - id: krx-macro-mpx-d
    section: 7.2, Table 3
    statement: MPX+D costs the applications 2.32% on average.
    rule: near
    of: {suite: krx-applications, variant: krx-mpx+d}
    paper: 2.32
    tolerance: 2

  - id: krx-macro-mpx-x
    section: 7.2, Table 3
    statement: MPX+X costs the applications 2.62% on average.
    rule: near
    of: {suite: krx-applications, variant: krx-mpx+x}
    paper: 2.62
    tolerance: 2

  - id: krx-macro-postmark
    section: 7.2, Table 3
    statement: PostMark has the highest overhead.
    rule: worst-rows
    of: {suite: krx-applications, variant: krx-sfi+d}
    worst: [postmark]
    paper: 19.99% with SFI+D

  - id: krx-macro-mpx-helps
    section: 7.2, Table 3
    statement: Full protection costs the applications more with SFI than with MPX.
    rule: costs
    of: {suite: krx-applications, variant: krx-sfi+d, against: krx-mpx+d}
    paper: 4.04% against 2.32%

  - id: krx-macro-sfi-favours-x
    section: 7.2, Table 3
    statement: With SFI, decoys cost the applications more than encryption.
    rule: costs
    of: {suite: krx-applications, variant: krx-sfi+d, against: krx-sfi+x}
    paper: 4.04% against 3.63%

  - id: krx-macro-mpx-favours-d
    section: 7.2, Table 3
    statement: With MPX, encryption costs them more than decoys.
    rule: costs
    of: {suite: krx-applications, variant: krx-mpx+x, against: krx-mpx+d}
    paper: 2.62% against 2.32%

  # Table 4

  - id: krx-macro-seg
    section: 7.2, Table 4
    statement: SEG costs the applications 0.77% on average.
    rule: near
    of: {suite: krx-applications-32, variant: krx-seg, against: vanilla-32}
    paper: 0.77
    tolerance: 2

  - id: krx-macro-seg-d
    section: 7.2, Table 4
    statement: SEG+D costs the applications 1.32% on average.
    rule: near
    of: {suite: krx-applications-32, variant: krx-seg+d, against: vanilla-32}
    paper: 1.32
    tolerance: 2

  - id: krx-macro-seg-x
    section: 7.2, Table 4
    statement: SEG+X costs the applications 1.69% on average.
    rule: near
    of: {suite: krx-applications-32, variant: krx-seg+x, against: vanilla-32}
    paper: 1.69
    tolerance: 2

  - id: krx-macro-seg-max
    section: 7.2, Table 4
    statement: SEG costs an application up to 4.62%.
    rule: near
    of: {suite: krx-applications-32, variant: krx-seg, against: vanilla-32, take: max}
    paper: 4.62
    tolerance: 1.5

  - id: krx-macro-seg-d-max
    section: 7.2, Table 4
    statement: SEG+D costs an application up to 6.13%.
    rule: near
    of: {suite: krx-applications-32, variant: krx-seg+d, against: vanilla-32, take: max}
    paper: 6.13
    tolerance: 2

  - id: krx-macro-seg-x-max
    section: 7.2, Table 4
    statement: SEG+X costs an application up to 4.85%.
    note: The table has 5.29% for PostgreSQL.
    rule: near
    of: {suite: krx-applications-32, variant: krx-seg+x, against: vanilla-32, take: max}
    paper: 4.85
    tolerance: 1.6

  - id: krx-macro-seg-favours-d
    section: 7.2, Table 4
    statement: With SEG, encryption costs the applications more than decoys.
    rule: costs
    of: {suite: krx-applications-32, variant: krx-seg+x, against: krx-seg+d}
    paper: 1.69% against 1.32%
