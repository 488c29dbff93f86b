# More ways to read code, and what else would tell where it lies. checks.yml explains the fields.

read-code-memcpy:
  title: memcpy, which is assembly, reads kernel code
  probe: ask read-by-memcpy code
  on_i386: bochs
  expect: &read-of-code {xom: key-refuses-kernel-read, range-checks: range-check, segments: segment-limit, otherwise: read}

read-code-inline-assembly:
  title: A string instruction in inline assembly does
  probe: ask read-by-assembly code
  on_i386: bochs
  expect: *read-of-code

read-code-bit:
  title: test_bit does, with a bitmap below the code and a large number
  probe: ask read-by-bit code
  expect: *read-of-code

read-code-es:
  title: A 32-bit kernel reads its code through %es
  probe: ask read-by-es code
  on_i386: bochs
  expect: &read-by-segment {segments: segment-limit, i386: read, otherwise: not-applicable}

read-code-ss:
  title: The same through %ss, which sysenter has made flat
  probe: ask read-by-ss code
  on_i386: bochs
  expect: *read-by-segment

read-code-fs:
  title: The same through %fs, which starts at the per-CPU data
  probe: ask read-by-fs code
  on_i386: bochs
  expect: *read-by-segment

read-exception-table:
  title: The kernel reads its exception table, which points into its code
  probe: ask read exception-table
  on_i386: bochs
  expect: &read-of-table {range-checks: range-check, segments: segment-limit, otherwise: read}

read-jump-table:
  title: The same with the table of its static keys' jumps
  probe: ask read jump-table
  on_i386: bochs
  expect: *read-of-table

read-module-jump-table:
  title: The same with that of a module
  probe: ask read module-jump-table
  on_i386: bochs
  expect: *read-of-table

read-near-zero:
  title: The kernel reads through an error code, which lies above all code
  probe: ask read 0xfffffffffffffff2
  expect:
    otherwise: {result: stopped, by: an unmapped page, ends: oops, log: ['for address: fffffffffffffff2']}

stacked-return-addresses:
  title: A reader of the stack can tell the return addresses of twelve functions
  probe: ask stacked-returns
  on_i386: bochs
  expect:
    xor-keys: {result: refused, by: their keys, output: ^frames=12 lower=0 upper=0 pairs=0$}
    decoys:
      result: refused
      by: a decoy above or below each
      output: '^frames=12 lower=[1-9]\d* upper=[1-9]\d* pairs=12$'
    otherwise: {result: goes-through, output: ^frames=12 lower=12 upper=0 pairs=0$}

follow-decoy:
  title: The kernel calls the word beside a return address
  probe: ask follow-decoy
  on_i386: bochs
  expect:
    decoys:
      result: refused
      by: a tripwire
      ends: panic
      log: ['not syncing: krx: a branch to a tripwire .* \[iskios_probe\]']
    otherwise: {result: works, output: ^no decoy$}

unprotected-module-runs:
  title: A module that was built without kR^X's passes loads, runs and unloads
  probe: insmod iskios_unprotected.ko reads=0 && rmmod iskios_unprotected
  on_i386: bochs
  expect:
    keys: &nothing-to-leave-out {result: n/a, by: it has no range checks to leave out}
    otherwise: {result: works, log: ['unprotected: runs at \w+$']}

unprotected-module:
  title: A module of that kind reads its own code
  probe: insmod iskios_unprotected.ko && rmmod iskios_unprotected
  on_i386: bochs
  expect:
    keys: *nothing-to-leave-out
    segments:
      result: refused
      by: a segment's limit, which binds any module
      ends: oops
      log: ['runs at (\w+)\n.*Oops: general protection fault[\s\S]*E[A-DS][XI]: \1']
    otherwise: {result: works, log: ['unprotected: read 0x\w+$']}

boot-without-mpx:
  title: The kernel boots on a CPU without MPX
  probe: grep -cw mpx /proc/cpuinfo || true
  machine: no-mpx
  expect:
    mpx:
      result: refused
      by: the kernel
      ends: panic
      boot_log: ['not syncing: krx: this kernel needs a CPU with MPX']
    layout: {result: goes-through, output: ^0$}
    otherwise: not-applicable

trace-function:
  title: ftrace patches unreadable code, and sees a call
  probe: sh trace.sh ftrace
  machine: tracing
  expect:
    tracing: {result: works, output: '^hits=[1-9]'}
    otherwise: not-applicable

probe-function:
  title: kprobes see its entry, its next instruction and its return
  probe: sh trace.sh kprobes
  machine: tracing
  expect:
    tracing: {result: works, output: '^entry=[1-9]\d*\ninside=[1-9]\d*\nback=[1-9]'}
    otherwise: not-applicable
