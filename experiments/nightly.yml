# What `make nightly` measures: the profile `every_night`, and one share of the rest of `whole`.
#
# A share is its suites on its variants (all, if it names none), as far as `whole` has them and
# `every_night` does not. One that is left with nothing takes no turn.
# Minutes are estimates for two cores under emulation. A share's leave out its builds.

every_night: quick
whole: all
minutes: 80
minutes_per_build: 12
minutes_to_report: 3
nights_kept: 14

shares:
  other-kernels:
    variants: [pkk-nosmep, pkk+ss-swo, pkk+xom+ss-swo, pkk+scan, iskios]
    suites: [latency, bandwidth, size, checks]
    minutes: 12

  applications:
    suites: [macro, syscalls]
    minutes: 25

  # These two run wrpkru at every call, which the emulator is slow at.
  plain-shadow-stack:
    variants: [pkk+ss, pkk+xom+ss]
    suites: [latency, bandwidth, size, checks]
    minutes: 35

  keys-over-pti:
    variants: [vanilla-kaslr, pti, pti+xom]
    suites: [latency, bandwidth, size, macro-2019, checks]
    minutes: 20

  pads-of-traps:
    variants: [pti+xom+cph, pti+xom+cph+ss-lfo-swo]
    suites: [latency, bandwidth, size, macro-2019, checks]
    minutes: 15

  callee-side-shadow-stacks:
    variants: [pti+xom+cph+ss, pti+xom+cph+ss-lfo]
    suites: [latency, bandwidth, size, checks]
    minutes: 30

  hidden-shadow-stack:
    variants: [pti+xom+cph+hss-lfo]
    suites: [latency, bandwidth, size, checks]
    minutes: 5

  krx-levels:
    variants: [krx-sfi-O0, krx-sfi-O1, krx-sfi-O2]
    suites: [latency, bandwidth, size, checks]
    minutes: 20

  krx-sfi:
    variants: [krx-sfi-O3, krx-sfi+d, krx-sfi+x]
    suites: [latency, bandwidth, size, macro-krx, checks]
    minutes: 30

  krx-mpx:
    variants: [krx-mpx, krx-mpx+d, krx-mpx+x]
    suites: [latency, bandwidth, size, macro-krx, checks]
    minutes: 30

  krx-shuffling:
    variants: [krx-d, krx-x, krx-sfi+x-tracing]
    suites: [latency, bandwidth, size, checks]
    minutes: 20

  krx-segments:
    variants: [vanilla-32, krx-seg]
    suites: [latency, bandwidth, size, macro-krx, checks]
    minutes: 25

  krx-segments-shuffled:
    variants: [krx-seg+d, krx-seg+x]
    suites: [latency, bandwidth, size, macro-krx, checks]
    minutes: 25

  krx-applications-on-ours:
    variants: [vanilla, pkk+xom, iskios]
    suites: [macro-krx]
    minutes: 15

  erim:
    variants: [vanilla, iskios]
    suites: [erim-gates, erim-nginx, erim-sqlite, erim-pointers, erim-survey]
    minutes: 30

  erim-interception:
    variants: [erim-module, erim-tracer, iskios+erim-module]
    suites: [erim-gates, erim-nginx, checks]
    minutes: 20

  # Needs the user's copy of the suite. The time is an allowance, as it depends on that copy.
  phoronix:
    suites: [phoronix]
    minutes: 60
