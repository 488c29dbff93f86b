# What the paper's authors measured, as they printed it. Nothing here is a result of this project.
citation: >-
  “ERIM: Secure, Efficient In-process Isolation with Protection Keys (MPK)”,
  USENIX Security Symposium, 2019
platform: Linux 4.9 on a Xeon Gold 6142 at 2.6 GHz
cycles_per_second: 2600000000

# Section 4: five distributions.
survey: {binaries: 204370, sequences: 1213, rewritten: 1023}

# Table 2, in cycles.
calls:
  inlined: {plain: 5, erim: 60}
  direct: {plain: 8, erim: 69}
  indirect: {plain: 19, erim: 99}
getpid: 152
other_switches: {Call with VMFUNC: 332, lwC switch: 6050}

# Tables 3 and 4: native requests a second, ERIM's percentage of them, and switches a second.
nginx:
  0kb: {native: 95761, relative: 95.8, switches: 1342605}
  1kb: {native: 87022, relative: 95.2, switches: 1220266}
  2kb: {native: 82137, relative: 95.4, switches: 1151877}
  4kb: {native: 76562, relative: 95.3, switches: 1073843}
  8kb: {native: 67855, relative: 96.0, switches: 974780}
  16kb: {native: 45483, relative: 97.1, switches: 820534}
  32kb: {native: 32381, relative: 97.3, switches: 779141}
  64kb: {native: 17827, relative: 100.0, switches: 679371}
  128kb: {native: 8937, relative: 100.0, switches: 556152}
  0kb-3-workers: {native: 276736, relative: 96.1}
  1kb-3-workers: {native: 250565, relative: 94.5}
  2kb-3-workers: {native: 235820, relative: 95.1}
  4kb-3-workers: {native: 217602, relative: 94.9}
  8kb-3-workers: {native: 142680, relative: 100.0}
  0kb-5-workers: {native: 466419, relative: 95.7}
  1kb-5-workers: {native: 421656, relative: 96.1}
  2kb-5-workers: {native: 388926, relative: 96.6}
  4kb-5-workers: {native: 263719, relative: 100.0}
  0kb-10-workers: {native: 823471, relative: 96.4}
  1kb-10-workers: {native: 746278, relative: 95.5}
  2kb-10-workers: {native: 497778, relative: 100.0}

# Table 5, which has only the tests with more than 100,000 switches a second.
sqlite:
  "100": {switches: 11183281, overhead: 12.73}
  "110": {switches: 8329914, overhead: 12.18}
  "400": {switches: 8161584, overhead: 15.42}
  "120": {switches: 7190766, overhead: 13.81}
  "142": {switches: 7074553, overhead: 9.41}
  "500": {switches: 6419008, overhead: 12.13}
  "510": {switches: 5868395, overhead: 5.6}
  "410": {switches: 5091212, overhead: 3.64}
  "240": {switches: 2358524, overhead: 3.74}
  "280": {switches: 2303516, overhead: 3.22}
  "170": {switches: 1264366, overhead: 4.22}
  "310": {switches: 1133364, overhead: 2.92}
  "161": {switches: 1019138, overhead: 2.81}
  "160": {switches: 1014829, overhead: 2.73}
  "230": {switches: 670196, overhead: 2.04}
  "270": {switches: 560257, overhead: 2.28}
sqlite_geomean: 4.3

# Section 6.4 gives the geomeans of Figure 2, over SPEC CPU 2006.
pointer_geomeans: {cps: 1.1, erim-cps: 2.4, cpi: 4.7, erim-cpi: 5.3}

# Table 6: ERIM-CPI over CPI.
spec:
  403.gcc: {switches: 16454595, overhead: 22.3}
  445.gobmk: {switches: 1074716, overhead: 1.77}
  447.dealII: {switches: 1277645, overhead: 0.56}
  450.soplex: {switches: 410649, overhead: 0.6}
  464.h264ref: {switches: 1705131, overhead: 1.22}
  471.omnetpp: {switches: 89260024, overhead: 144.02}
  482.sphinx3: {switches: 1158495, overhead: 0.84}
  483.xalancbmk: {switches: 32650497, overhead: 52.22}

# Figure 3, in section 6.5.
other_systems: {3a: SFI with MPX, 3b: VMFUNC, 3c: light-weight contexts}
