# What the paper's authors measured, as they printed it. Nothing here is a result of this project.
# The rows of the tables are in iskios-2021.csv.
citation: >-
  S. Gravani, M. Hedayati, J. Criswell and M. L. Scott,
  “Fast Intra-kernel Isolation and Security with IskiOS”, RAID 2021
year: 2021
platform: Linux 5.7 on two Xeon Silver 4114
baseline: vanilla
formula: iskios-2021

# The protected kernels that the paper evaluates, in the order of the report's columns.
variants:
  - pkk
  - pkk-nosmep
  - pkk+xom
  - pkk+ss
  - pkk+ss-swo
  - pkk+ss-swo-inline
  - pkk+xom+ss
  - pkk+xom+ss-swo
  - pkk+xom+ss-swo-inline

# By suite. `labels` gives the rows in the paper's order; `geomeans` is the last row, in percent.
# `quoted` has the rounded overheads, in percent, that the text gives for variants that the table lacks.
tables:
  latency:
    title: LMBench latency
    number: 4
    figure: 1a
    geomeans:
      pkk: 11.18
      pkk+xom: 11.67
      pkk+ss-swo-inline: 21.01
      pkk+xom+ss-swo-inline: 22.33
    quoted:
      pkk-nosmep: {section: 7.1.2, geomean: 5}
      pkk+ss: {section: 7.1.3, geomean: 217, maximum: 520, maximum_at: select-100-tcp}
      pkk+ss-swo: {section: 7.1.3, geomean: 37, maximum: 97}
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

  bandwidth:
    title: LMBench bandwidth
    number: 5
    figure: 2a
    geomeans:
      pkk: -1.93
      pkk+xom: -0.51
      pkk+ss-swo-inline: -0.05
      pkk+xom+ss-swo-inline: -4.98
    quoted:
      # The same sentence gives 2% for pkk, which the table has as -1.93%.
      pkk-nosmep: {section: 7.1.2, geomean: 1, sign_is_known: false}
    labels:
      pipe: Pipe I/O
      unix: Unix Socket I/O
      tcp: TCP Socket I/O
      file: File I/O
      mmap: MMapped File I/O

  size:
    title: Kernel code size
    number: 3
    labels:
      text: .text section

  macro:
    title: Applications
    number: 1
    geomeans:
      pkk: 0.39
      pkk+xom: 0.36
      pkk+ss-swo-inline: 3.67
      pkk+xom+ss-swo-inline: 4.87
    labels:
      apache: Apache
      build-apache: Build Apache
      build-php: Build PHP
      c-ray: C-Ray
      compilebench: CompileBench
      crafty: Crafty
      cryptsetup-sha512: Cryptsetup-sha512
      cryptsetup-whirlpool: Cryptsetup-whirlpool
      ebizzy: Ebizzy
      encode-flac: Encode FLAC
      encode-mp3: Encode MP3
      fs-mark: FS-Mark
      fhourstones: Fhourstones
      git: Git
      hmmer: HMMer
      himeno: Himeno
      luajit: LuaJIT
      nginx: NGINX
      openssl: OpenSSL
      pgbench: PGBench
      phpbench: PHPBench
      parallel-bzip2: Parallel BZIP2
      polybench-c: PolyBench-C
      postmark: PostMark
      primesieve: Primesieve
      svt-av1: SVT-AV1
      svt-hevc: SVT-HEVC
      stockfish: Stockfish
      systemd-kernel: Systemd Kernel
      ttsiod-3d-renderer: TTSIOD 3D Renderer

# Figures 1a and 2a plot the columns of Tables 4 and 5. These plot other variants.
breakdowns:
  1b:
    suite: latency
    title: Shadow-stack optimisations, LMBench latency
    variants: [pkk+ss, pkk+ss-swo, pkk+ss-swo-inline]
  2b:
    suite: bandwidth
    title: Shadow-stack optimisations, LMBench bandwidth
    variants: [pkk+ss, pkk+ss-swo, pkk+ss-swo-inline]
  "3":
    suite: bandwidth
    title: PKK with and without the SMEP pass, LMBench bandwidth
    variants: [pkk, pkk-nosmep]
  "4":
    suite: latency
    title: PKK with and without the SMEP pass, LMBench latency
    variants: [pkk, pkk-nosmep]

# `shares` are percent of the time in the kernel, by strace, largest first.
syscalls:
  title: System calls of the applications with the highest overhead
  number: 2
  variant: pkk
  rows:
    - benchmark: compilebench
      side: all
      shares: {write: 60.57, openat: 15.49, fstat: 10.77, close: 5.86}
    - benchmark: apache
      side: server
      shares: {futex: 91.00, read: 4.11, epoll_wait: 1.87, accept4: 0.45}
    - benchmark: apache
      side: client
      shares: {epoll_ctl: 23.29, connect: 18.58, write: 15.05, read: 13.16}
    - benchmark: nginx
      side: server
      shares: {close: 14.61, recvfrom: 12.91, writev: 11.79, sendfile: 10.75}
    - benchmark: nginx
      side: client
      shares: {epoll_ctl: 29.65, connect: 18.95, write: 13.47, read: 10.70}
    - benchmark: postmark
      side: all
      shares: {write: 52.27, read: 36.67, unlink: 6.05, openat: 2.34}
