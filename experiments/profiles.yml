# What `iskios reproduce --profile NAME` measures. Repetitions apply to the wall
# clock only: an emulated run gives the same figures every time.

quick:
  description: The five kernels of the 2021 paper's Tables 4 and 5, from three builds
  variants: [vanilla, pkk, pkk+xom, pkk+ss-swo-inline, pkk+xom+ss-swo-inline]
  suites: [latency, bandwidth, size, checks]
  repetitions: 10

paper:
  description: All ten kernels of the 2021 paper, from six builds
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
  suites: [latency, bandwidth, size, checks]
  repetitions: 10

scan:
  description: What the scan of user code costs, alone and with every protection
  variants: [vanilla, pkk, pkk+scan, iskios]
  suites: [latency, bandwidth, size, checks]
  repetitions: 10

all:
  description: Every variant, from six builds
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
  suites: [latency, bandwidth, size, checks]
  repetitions: 10
