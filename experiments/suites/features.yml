# Linux's features, with the protections on. docs/compatibility.md explains the fields.
kind: compatibility
must_pass: true
benchmarks:
  kernel:
    script: features
    arguments: [kaslr, kpti, full-preemption, five-level-paging, transparent-huge-pages,
                hugetlb-pages, jump-labels-and-static-calls, kprobes,
                kprobes-on-every-instruction, handlers-that-edit-frames, bpf-jit,
                bpf-large-programs, bpf-constant-that-spells-wrpkru,
                perf-with-timers, perf-with-nmis,
                stack-traces, modules-from-outside-the-tree, module-without-the-plugin]
    append: pti=on
    in_turn: true
    seconds: 240
  programs:
    script: features
    arguments: [programs-of-32-bits, keys-opened-by-32-bit-code, strace-follows-children,
                gdb-with-hardware-watchpoints, core-dumps]
    files: [usr/bin/strace, usr/bin/gdb]
    append: pti=on
    in_turn: true
    seconds: 120
  # Patching every function takes minutes under emulation, and several times that with KPTI.
  ftrace: {script: features, arguments: [ftrace], append: pti=off, in_turn: true, seconds: 300}
  bpf:
    script: features
    arguments: [linux-test-of-the-bpf-jit]
    seconds: 300
