# What the paper's authors measured, as they printed it. Nothing here is a result of this project.
# The rows of Tables 3 and 4 are in krx.csv, with 0 for the paper's "~0". Our copy lacks the cells
# of Tables 1 and 2, so their rows, averages and maxima are those that section 7.2 names.
# iskios-2021.yaml explains the other fields.
citation: >-
  “Kernel Protection Against Just-In-Time Code Reuse”,
  ACM Transactions on Privacy and Security 22(1), 2019
year: 2019
platform: Linux 3.19 on a Core i7-6700K
baseline: vanilla
formula: krx
# It shares the 2021 paper's baseline, so its tables stand beside that paper's, under this name.
rival: kR^X

variants:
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
  - krx-seg
  - krx-seg+d
  - krx-seg+x
other_names: {krx-sfi: krx-sfi-O3}

# The text averages latency and bandwidth apart, so Tables 1 and 2 are in two parts here.
tables:
  krx-latency:
    title: LMBench latency, x86-64
    number: 1a
    joins: {latency: ""}
    columns: &x86-64
      [krx-sfi-O0, krx-sfi-O1, krx-sfi-O2, krx-sfi-O3, krx-mpx, krx-d, krx-x,
       krx-sfi+d, krx-sfi+x, krx-mpx+d, krx-mpx+x]
    averages: {krx-sfi-O3: 10.86, krx-mpx: 1.35, krx-d: 6.21, krx-x: 9.3}
    maxima: {krx-sfi-O3: 24.82, krx-mpx: 6.27, krx-d: 15.03, krx-x: 18.3}
    labels: &latencies
      syscall: syscall()
      open-close: open()/close()
      read: read()
      write: write()
      select-10: select(10 fds)
      select-100-tcp: select(100 TCP fds)
      fstat: fstat()
      mmap: mmap()/munmap()
      fork-exit: fork()+exit()
      fork-execve: fork()+execve()
      fork-sh: fork()+/bin/sh
      sigaction: sigaction()
      signal: Signal delivery
      protection-fault: Protection fault
      page-fault: Page fault
      pipe: Pipe I/O
      unix: UNIX socket I/O
      tcp: TCP socket I/O
      udp: UDP socket I/O

  krx-bandwidth:
    title: LMBench bandwidth, x86-64
    number: 1b
    joins: {bandwidth: ""}
    columns: *x86-64
    averages: {krx-sfi-O3: 2.78, krx-mpx: 0.34, krx-d: 1.66, krx-x: 3.71}
    maxima: {krx-sfi-O3: 6.43, krx-mpx: 1.43, krx-d: 3.71, krx-x: 4.4}
    labels: &bandwidths
      pipe: Pipe I/O
      unix: UNIX socket I/O
      tcp: TCP socket I/O
      file: File I/O

  krx-latency-32:
    title: LMBench latency, x86
    number: 2a
    baseline: vanilla-32
    joins: {latency: ""}
    columns: &x86 [krx-seg, krx-seg+d, krx-seg+x]
    averages: {krx-seg: 0.33, krx-seg+d: 6.63, krx-seg+x: 8.98}
    maxima: {krx-seg: 10.66, krx-seg+d: 16.22, krx-seg+x: 20.46}
    labels: *latencies

  krx-bandwidth-32:
    title: LMBench bandwidth, x86
    number: 2b
    baseline: vanilla-32
    joins: {bandwidth: ""}
    columns: *x86
    averages: {krx-seg: 0.68, krx-seg+d: 2.57, krx-seg+x: 3.16}
    maxima: {krx-seg: 2.46, krx-seg+d: 5.95, krx-seg+x: 5.23}
    labels: *bandwidths

  krx-applications:
    title: Applications, x86-64
    number: 3
    joins: {macro-krx: ""}
    columns: [krx-sfi-O3, krx-mpx, krx-sfi+d, krx-sfi+x, krx-mpx+d, krx-mpx+x]
    averages:
      krx-sfi-O3: 2.15
      krx-mpx: 0.45
      krx-sfi+d: 4.04
      krx-sfi+x: 3.63
      krx-mpx+d: 2.32
      krx-mpx+x: 2.62
    labels: &applications
      apache: Apache
      pgbench: PostgreSQL
      kbuild: Kbuild
      kextract: Kextract
      gnupg: GnuPG
      openssl: OpenSSL
      pybench: PyBench
      phpbench: PHPBench
      file-io: IOzone (ours is dd)
      dbench: DBench
      postmark: PostMark

  krx-applications-32:
    title: Applications, x86
    number: 4
    baseline: vanilla-32
    joins: {macro-krx: ""}
    columns: *x86
    averages: {krx-seg: 0.77, krx-seg+d: 1.32, krx-seg+x: 1.69}
    labels: *applications

# Section 5.1.2, in percent. iskios.report.range_checks defines each share.
range_checks: {flag-saves: 94, leas: 95, checks: 50, safe-reads: 4}

breakdowns: {}
