# The claims of the 2019 paper. docs/claims.md explains the rules and their fields.
#
# Every figure here is the paper's. Rules and tolerances are those of iskios-2021.yml, and were set
# before any of these kernels had been built. A result is no reason to change one.

formula: iskios-2019
tables: iskios-2019
baseline: vanilla-kaslr
ties: {row: 2, geomean: 0.3}
least_rows: 66

claims:

  # Protections

  - id: 2019-isolation
    section: "3"
    statement: With the kernel unmapped, a program that opens every key reaches none of its memory.
    rule: checks
    paper: refused
    protection: over-pti
    refused:
      user-reads-kernel: stopped
      user-writes-kernel: stopped
      user-runs-own-wrpkru: stopped
      walk-user-tables: stopped
      walk-us-bit: goes-through

  - id: 2019-user-keys
    section: "3, 5.1"
    statement: Programs get keys 8-15, and those that use keys or generate code run unchanged.
    rule: checks
    paper: keys 8-15
    protection: over-pti
    refused:
      pkey-kernel-keys: goes-through
    works: [pkey-alloc, pkey-default, pkey-access, scan-own-keys, luajit, node-webassembly]

  - id: 2019-smep
    section: "3.2"
    statement: The NX bit on the user half keeps the kernel from running user code.
    rule: checks
    paper: refused
    protection: over-pti
    refused:
      kernel-calls-user: goes-through
      kernel-jumps-to-user: goes-through
      kernel-returns-to-user: goes-through

  - id: 2019-smap
    section: "3.3"
    statement: Keys keep the kernel from user memory outside its copy routines.
    rule: checks
    paper: refused
    protection: smap
    refused:
      kernel-reads-user: goes-through
      kernel-writes-user: goes-through
    works: [kernel-copies-from-user]

  - id: 2019-xom
    section: "4.1, 7"
    statement: Kernel and module code cannot be read.
    rule: checks
    paper: refused
    protection: xom
    refused:
      read-code: goes-through
      read-code-alias: goes-through
      read-module-code: goes-through
      walk-code-key: goes-through

  - id: 2019-pointer-hiding
    section: "4.2, 7"
    statement: A leaked function pointer or return address does not locate the code around it.
    rule: checks
    paper: 1 guess in 100
    protection: pads
    refused:
      leaked-function-pointer: goes-through
      leaked-return-address: goes-through

  - id: 2019-race-free
    section: "4.3"
    statement: A function returns to its caller, even if another CPU rewrites the stack.
    rule: checks
    paper: refused
    protection: shadow-stack
    refused:
      overwrite-return: goes-through
      race-returns: goes-through

  - id: 2019-write-protected
    section: "4.3, 4.5"
    statement: The shadow stack cannot be written, and an interrupt's handler finds it shut.
    rule: checks
    paper: refused
    protection: shadow-stack
    but: [pti+xom+cph+hss-lfo]
    refused:
      write-shadow: goes-through
      overwrite-found-shadow: goes-through
      interrupt-in-shadow-write: goes-through

  - id: 2019-hidden-is-weaker
    section: "4.3, 6.1"
    statement: A shadow stack that is only hidden protects nothing once it is found.
    rule: checks
    paper: weaker
    protection: hidden
    refused:
      overwrite-return: goes-through
    goes_through: [overwrite-found-shadow]

  # LMBench

  - id: 2019-lmbench-pti
    section: "6.1, Table 1"
    statement: Page table isolation adds about 12% (geomean).
    rule: near
    of: {suite: lmbench-2019, variant: pti}
    paper: 11.69
    tolerance: 2.9

  - id: 2019-lmbench-xom
    section: "6.1, Table 1"
    statement: With execute-only code it is about 12% too.
    rule: near
    of: {suite: lmbench-2019, variant: pti+xom}
    paper: 12.43
    tolerance: 3.1

  - id: 2019-lmbench-xom-is-pti
    section: "6.1"
    statement: Most of the cost of execute-only code is that of page table isolation.
    rule: remains
    paper: most
    of: {suite: lmbench-2019, variant: pti+xom}
    without: pti
    above: 50

  - id: 2019-lmbench-xom-rows
    section: "6.1"
    statement: Over page table isolation, execute-only code costs next to nothing in most rows.
    rule: most-rows
    paper: negligible
    of: {suite: lmbench-2019, variant: pti+xom, against: pti}
    are: no-dearer
    above: 50

  - id: 2019-lmbench-cph
    section: "6.1, Table 1"
    statement: With code-pointer hiding it is about 18%.
    rule: near
    of: {suite: lmbench-2019, variant: pti+xom+cph}
    paper: 17.9
    tolerance: 4.5

  - id: 2019-cph-costs
    section: "6.1"
    statement: The jumps over the pads add to the cost.
    rule: dearer
    paper: 5.5 points
    of: {suite: lmbench-2019, variant: pti+xom+cph}
    than: {suite: lmbench-2019, variant: pti+xom}

  - id: 2019-lmbench-full
    section: "6.1, Table 1"
    statement: With every defence it is about 104%.
    rule: near
    of: {suite: lmbench-2019, variant: pti+xom+cph+ss-lfo-swo}
    paper: 104.47
    tolerance: 26.1

  - id: 2019-lmbench-full-worst
    section: "6.1, Figure 4"
    statement: Its worst row is then about 445%.
    rule: near
    of: {suite: lmbench-2019, variant: pti+xom+cph+ss-lfo-swo, take: max}
    paper: 444.84
    tolerance: 148.3

  - id: 2019-lmbench-ss
    section: "6.1, Figure 4"
    statement: The plain shadow stack adds about 191%.
    rule: near
    of: {suite: lmbench-2019, variant: pti+xom+cph+ss}
    paper: 191
    tolerance: 47.8

  - id: 2019-lmbench-ss-worst
    section: "6.1, Figure 4"
    statement: Its worst row is nearly 700%.
    rule: near
    of: {suite: lmbench-2019, variant: pti+xom+cph+ss, take: max}
    paper: 700
    tolerance: 233.3

  - id: 2019-lmbench-lfo
    section: "6.1, Figure 4"
    statement: With the leaf-function optimisation it is about 147%.
    rule: near
    of: {suite: lmbench-2019, variant: pti+xom+cph+ss-lfo}
    paper: 147
    tolerance: 36.8

  - id: 2019-lmbench-lfo-worst
    section: "6.1, Figure 4"
    statement: Its worst row is about 630%.
    rule: near
    of: {suite: lmbench-2019, variant: pti+xom+cph+ss-lfo, take: max}
    paper: 630
    tolerance: 210.0

  - id: 2019-lfo-helps
    section: "6.1, Figure 4"
    statement: The leaf-function optimisation lowers the cost.
    rule: dearer
    paper: 191% against 147%
    of: {suite: lmbench-2019, variant: pti+xom+cph+ss}
    than: {suite: lmbench-2019, variant: pti+xom+cph+ss-lfo}

  - id: 2019-swo-helps
    section: "6.1, Figure 4"
    statement: The shadow-write optimisation lowers it further.
    rule: dearer
    paper: 147% against 105%
    of: {suite: lmbench-2019, variant: pti+xom+cph+ss-lfo}
    than: {suite: lmbench-2019, variant: pti+xom+cph+ss-lfo-swo}

  - id: 2019-swo-almost-always
    section: "4.4.2"
    statement: The shadow-write optimisation almost always pays for its check.
    rule: most-rows
    paper: almost always
    of: {suite: lmbench-2019, variant: pti+xom+cph+ss-lfo-swo, against: pti+xom+cph+ss-lfo}
    are: no-dearer
    above: 80

  - id: 2019-lmbench-hidden
    section: "6.1, Figure 5"
    statement: A hidden shadow stack adds about 20%.
    rule: near
    of: {suite: lmbench-2019, variant: pti+xom+cph+hss-lfo}
    paper: 20
    tolerance: 5.0

  - id: 2019-lmbench-hidden-worst
    section: "6.1, Figure 5"
    statement: Its worst row is about 350%.
    rule: near
    of: {suite: lmbench-2019, variant: pti+xom+cph+hss-lfo, take: max}
    paper: 350
    tolerance: 116.7

  - id: 2019-hidden-is-cheaper
    section: "6.1, Figure 5"
    statement: Hiding the shadow stack is cheaper than protecting it.
    rule: dearer
    paper: 105% against 20%
    of: {suite: lmbench-2019, variant: pti+xom+cph+ss-lfo-swo}
    than: {suite: lmbench-2019, variant: pti+xom+cph+hss-lfo}

  # Applications

  - id: 2019-macro-xom
    section: "6.2, Table 2"
    statement: Execute-only code adds less than 1% to applications (geomean).
    note: The last row of Table 2 follows from no formula, so only its bound is judged.
    rule: below
    of: {suite: macro-2019, variant: pti+xom}
    paper: 1

  - id: 2019-macro-full
    section: "6.2, Table 2"
    statement: Every defence together adds less than 4%.
    note: The last row of Table 2 follows from no formula, so only its bound is judged.
    rule: below
    of: {suite: macro-2019, variant: pti+xom+cph+ss-lfo-swo}
    paper: 4

  - id: 2019-apache-cph
    section: "6.2, Table 2"
    statement: Apache loses about 31% with code-pointer hiding.
    rule: near
    of: {suite: macro-2019, variant: pti+xom+cph, rows: [apache]}
    paper: 31.34
    tolerance: 10.4

  - id: 2019-apache-full
    section: "6.2, Table 2"
    statement: Apache loses about 59% with every defence.
    rule: near
    of: {suite: macro-2019, variant: pti+xom+cph+ss-lfo-swo, rows: [apache]}
    paper: 58.58
    tolerance: 19.5

  - id: 2019-nginx-cph
    section: "6.2, Table 2"
    statement: NGINX loses about 29% with code-pointer hiding.
    rule: near
    of: {suite: macro-2019, variant: pti+xom+cph, rows: [nginx]}
    paper: 28.7
    tolerance: 9.6

  - id: 2019-nginx-full
    section: "6.2, Table 2"
    statement: NGINX loses about 56% with every defence.
    rule: near
    of: {suite: macro-2019, variant: pti+xom+cph+ss-lfo-swo, rows: [nginx]}
    paper: 56.09
    tolerance: 18.7

  - id: 2019-postmark-cph
    section: "6.2, Table 2"
    statement: PostMark loses about 20% with code-pointer hiding.
    rule: near
    of: {suite: macro-2019, variant: pti+xom+cph, rows: [postmark]}
    paper: 19.63
    tolerance: 6.5

  - id: 2019-postmark-full
    section: "6.2, Table 2"
    statement: PostMark loses about 57% with every defence.
    rule: near
    of: {suite: macro-2019, variant: pti+xom+cph+ss-lfo-swo, rows: [postmark]}
    paper: 56.9
    tolerance: 19.0

  - id: 2019-memcached-cph
    section: "6.2, Table 2"
    statement: Memcached loses about 20% with code-pointer hiding.
    rule: near
    of: {suite: macro-2019, variant: pti+xom+cph, rows: [memcached]}
    paper: 19.6
    tolerance: 6.5

  - id: 2019-memcached-full
    section: "6.2, Table 2"
    statement: Memcached loses about 50% with every defence.
    rule: near
    of: {suite: macro-2019, variant: pti+xom+cph+ss-lfo-swo, rows: [memcached]}
    paper: 49.97
    tolerance: 16.7

  - id: 2019-user-bound
    section: "6.2"
    statement: Interpreters and ciphers, which hardly enter the kernel, pay next to nothing.
    note: The bound is the largest of the paper's four figures, rounded up.
    rule: below
    of: {suite: macro-2019, variant: pti+xom+cph+ss-lfo-swo, rows: [gnupg, openssl, pybench, phpbench], take: max}
    paper: 4

  - id: 2019-servers-pay-most
    section: "6.2"
    statement: The web servers and PostMark pay the most for every defence.
    rule: worst-rows
    paper: Apache, PostMark, NGINX
    of: {suite: macro-2019, variant: pti+xom+cph+ss-lfo-swo}
    worst: [apache, nginx, postmark]

  # Code size

  - id: 2019-size-xom
    section: "6.3, Table 3"
    statement: Execute-only code leaves the code's size as it is.
    rule: no-cost
    paper: ~0%
    of: {suite: size, variant: pti+xom, rows: [functions]}
    tolerance_on_wall: 2

  - id: 2019-size-cph
    section: "6.3, Table 3"
    statement: The pads add 292% to the code.
    rule: near
    of: {suite: size, variant: pti+xom+cph}
    paper: 292
    tolerance: 73.0

  - id: 2019-size-full
    section: "6.3, Table 3"
    statement: With the shadow stack it is 299%.
    rule: near
    of: {suite: size, variant: pti+xom+cph+ss-lfo-swo}
    paper: 299
    tolerance: 74.8

  - id: 2019-size-ss
    section: "6.3"
    statement: The shadow stack adds a little on top of the pads.
    note: The paper's 7% are points over the baseline. Its two sizes differ by 2.25%.
    rule: near
    of: {suite: size, variant: pti+xom+cph+ss-lfo-swo, against: pti+xom+cph, rows: [functions]}
    paper: 2.25
    tolerance: 2
