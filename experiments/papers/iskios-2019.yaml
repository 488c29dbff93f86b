# What the paper's authors measured, as they printed it. Nothing here is a result of this project.
# The rows of the tables are in iskios-2019.csv, with 0 for the paper's "~0". iskios-2021.yaml
# explains the fields.
citation: >-
  S. Gravani, M. Hedayati, J. Criswell and M. L. Scott,
  “IskiOS: Lightweight Defense Against Kernel-Level Code-Reuse Attacks”, 2019
year: 2019
platform: Linux 4.19 on two Xeon Silver 4114
baseline: vanilla-kaslr
formula: iskios-2019

variants:
  - pti
  - pti+xom
  - pti+xom+cph
  - pti+xom+cph+ss
  - pti+xom+cph+ss-lfo
  - pti+xom+cph+ss-lfo-swo
  - pti+xom+cph+hss-lfo

tables:
  lmbench-2019:
    title: LMBench latency and bandwidth
    number: 1
    # Its rows are those of these suites, each with this before its name.
    joins: {latency: "", bandwidth: bandwidth-}
    geomeans:
      pti: 11.69
      pti+xom: 12.43
      pti+xom+cph: 17.90
      pti+xom+cph+ss-lfo-swo: 104.47
    quoted:
      pti+xom+cph+ss: {section: "6.1", geomean: 191, maximum: 700}
      pti+xom+cph+ss-lfo: {section: "6.1", geomean: 147, maximum: 630}
      pti+xom+cph+hss-lfo: {section: "6.1", geomean: 20, maximum: 350}
    labels:
      syscall: syscall()
      open-close: open()/close()
      read: read()
      write: write()
      select-10: select(10 fds)
      select-100-tcp: select(100 TCP fds)
      select-200: select(200 fds)
      stat: stat()
      fstat: fstat()
      fcntl: fcntl()
      mmap: mmap()/munmap()
      fork-exit: fork()+exit()
      fork-execve: fork()+execve()
      fork-sh: fork()+/bin/sh
      sigaction: sigaction()
      signal: Signal Delivery
      protection-fault: Protection Fault
      page-fault: Page Fault
      pipe: Pipe I/O
      unix: Unix Socket I/O
      tcp: TCP Socket I/O
      udp: UDP Socket I/O
      context-switch: Context switch
      bandwidth-pipe: Pipe bandwidth
      bandwidth-unix: Unix Socket bandwidth
      bandwidth-tcp: TCP Socket bandwidth
      bandwidth-file: File bandwidth

  macro-2019:
    title: Applications
    number: 2
    geomeans:
      pti: 0.92
      pti+xom: 0.83
      pti+xom+cph: 1.58
      pti+xom+cph+ss-lfo-swo: 3.92
    labels:
      apache: Apache
      kbuild: Kbuild
      gnupg: GnuPG
      openssl: OpenSSL
      pybench: PyBench
      phpbench: PHPBench
      postmark: PostMark
      sqlite: SQLite
      redis: Redis
      nginx: NGINX
      memcached: Memcached

  # Its last row is named pti+xom+cph+ss, and the text says that it has both optimisations.
  size:
    title: Kernel code size
    number: 3
    labels:
      text: .text section

breakdowns:
  "4":
    suite: lmbench-2019
    title: The leaf-function and shadow-write optimisations, LMBench
    variants: [pti+xom+cph+ss, pti+xom+cph+ss-lfo, pti+xom+cph+ss-lfo-swo]
  "5":
    suite: lmbench-2019
    title: A write-protected and a hidden shadow stack, LMBench
    variants: [pti+xom+cph+ss-lfo-swo, pti+xom+cph+hss-lfo]
