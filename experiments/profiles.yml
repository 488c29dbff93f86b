# What `iskios reproduce --profile NAME` measures. Repetitions, and the builds of a
# variant that takes a seed, apply to the wall clock only: an emulated run gives the same
# figures every time. `only` keeps a suite to some of the variants, and `applications`
# to some of its rows. A variant in `only_checked` runs nothing but the protection checks.

quick:
  description: The five kernels of the 2021 paper's Tables 4 and 5, from three builds
  variants: [vanilla, pkk, pkk+xom, pkk+ss-swo-inline, pkk+xom+ss-swo-inline]
  suites: [latency, bandwidth, size, checks]
  repetitions: 10

paper:
  description: Every table and figure of the 2021 paper, with its ten kernels and iskios, from seven builds
  variants:
    - vanilla
    - pkk
    - pkk-nosmep
    - pkk+xom
    - pkk+ss
    - pkk+ss-swo
    - pkk+ss-swo-inline
    - pkk+xom+ss
    - pkk+xom+ss-swo
    - pkk+xom+ss-swo-inline
    - iskios
  suites: [latency, bandwidth, size, macro, phoronix, syscalls, checks]
  only:
    macro: &applications [vanilla, pkk, pkk+xom, pkk+ss-swo-inline, pkk+xom+ss-swo-inline, iskios]
    phoronix: &table-1 [vanilla, pkk, pkk+xom, pkk+ss-swo-inline, pkk+xom+ss-swo-inline]
    syscalls: [pkk]
  repetitions: 10

scan:
  description: What the scan of user code costs, alone and with every protection
  variants: [vanilla, pkk, pkk+scan, iskios]
  suites: [latency, bandwidth, size, checks]
  repetitions: 10

tuning:
  description: The targets of iskios, and what each of its optimisations buys, from eleven builds
  variants:
    - vanilla
    - pkk+xom
    - pkk+scan
    - pkk+xom+ss-swo
    - pkk+xom+ss-swo-inline
    - iskios
    - iskios-no-save-once
    - iskios-no-shared-writes
    - iskios-no-spread
    - iskios-no-entry-skip
    - iskios-no-hot-inline
    - vanilla-hot-inline
  suites: [latency, size, macro, checks]
  only:
    macro: [vanilla, pkk+xom, pkk+scan, pkk+xom+ss-swo, iskios]
  applications:
    macro: [apache, nginx, postmark]
  repetitions: 10

options:
  description: What protected page tables and interrupt state add to iskios, from six builds
  variants: [vanilla, iskios, iskios+pt, iskios+irq, iskios+pt+irq, pti+xom+cph+ss-lfo-swo+pt+irq]
  suites: [latency, bandwidth, size, checks]
  only_checked: [pti+xom+cph+ss-lfo-swo+pt+irq]
  repetitions: 10

iskios-2019:
  description: Tables 1 to 3 and Figures 4 and 5 of the 2019 paper, with its eight kernels
  variants:
    - vanilla-kaslr
    - pti
    - pti+xom
    - pti+xom+cph
    - pti+xom+cph+ss
    - pti+xom+cph+ss-lfo
    - pti+xom+cph+ss-lfo-swo
    - pti+xom+cph+hss-lfo
  suites: [latency, bandwidth, size, macro-2019, checks]
  only:
    macro-2019: &table-2 [vanilla-kaslr, pti, pti+xom, pti+xom+cph, pti+xom+cph+ss-lfo-swo]
  repetitions: 10
  builds: 5

# The paper averages ten builds of each shuffled kernel, as --builds 10 does.
krx:
  description: Tables 1 to 4 of kR^X, and kR^X beside pkk+xom and iskios, from nineteen builds
  variants:
    - vanilla
    - krx-sfi-O0
    - krx-sfi-O1
    - krx-sfi-O2
    - krx-sfi-O3
    - krx-mpx
    - krx-d
    - krx-x
    - krx-sfi+d
    - krx-sfi+x
    - krx-mpx+d
    - krx-mpx+x
    - krx-sfi+x-tracing
    - vanilla-32
    - krx-seg
    - krx-seg+d
    - krx-seg+x
    - pkk+xom
    - iskios
  suites: [latency, bandwidth, size, macro-krx, checks]
  only:
    macro-krx: &krx-table-3
      [vanilla, krx-sfi-O3, krx-mpx, krx-sfi+d, krx-sfi+x, krx-mpx+d, krx-mpx+x, pkk+xom, iskios,
       vanilla-32, krx-seg, krx-seg+d, krx-seg+x]
  only_checked: [krx-sfi+x-tracing]
  repetitions: 10

erim:
  description: The tables and figures of ERIM on vanilla and iskios, and its interception, from four builds
  variants: [vanilla, iskios, erim-module, erim-tracer, iskios+erim-module]
  suites: [erim-gates, erim-nginx, erim-sqlite, erim-pointers, erim-survey, checks]
  only:
    erim-sqlite: &erim-kernels [vanilla, iskios]
    erim-pointers: *erim-kernels
    erim-survey: [vanilla]
  repetitions: 10

all:
  description: All four papers, with the variants of paper, scan, iskios-2019, krx and erim, from 32 builds
  variants:
    - vanilla
    - pkk
    - pkk-nosmep
    - pkk+xom
    - pkk+ss
    - pkk+ss-swo
    - pkk+ss-swo-inline
    - pkk+xom+ss
    - pkk+xom+ss-swo
    - pkk+xom+ss-swo-inline
    - pkk+scan
    - iskios
    - vanilla-kaslr
    - pti
    - pti+xom
    - pti+xom+cph
    - pti+xom+cph+ss
    - pti+xom+cph+ss-lfo
    - pti+xom+cph+ss-lfo-swo
    - pti+xom+cph+hss-lfo
    - krx-sfi-O0
    - krx-sfi-O1
    - krx-sfi-O2
    - krx-sfi-O3
    - krx-mpx
    - krx-d
    - krx-x
    - krx-sfi+d
    - krx-sfi+x
    - krx-mpx+d
    - krx-mpx+x
    - krx-sfi+x-tracing
    - vanilla-32
    - krx-seg
    - krx-seg+d
    - krx-seg+x
    - erim-module
    - erim-tracer
    - iskios+erim-module
  suites:
    [latency, bandwidth, size, macro, macro-2019, macro-krx, phoronix, syscalls,
     erim-gates, erim-nginx, erim-sqlite, erim-pointers, erim-survey, checks]
  only:
    erim-gates: &with-interception [vanilla, iskios, erim-module, erim-tracer, iskios+erim-module]
    erim-nginx: *with-interception
    erim-sqlite: *erim-kernels
    erim-pointers: *erim-kernels
    erim-survey: [vanilla]
    macro: *applications
    macro-2019: *table-2
    macro-krx: *krx-table-3
    phoronix: *table-1
    syscalls: [pkk]
  only_checked: [krx-sfi+x-tracing, erim-module, erim-tracer, iskios+erim-module]
  repetitions: 10

compatibility:
  description: Linux's features, its selftests and stress-ng, on four builds of their own
  variants: [vanilla-full, iskios-full, iskios+pt+irq-full, pkk+xom+ss-swo-inline-full]
  suites: [size, checks, features, selftests, stress]
  repetitions: 1
