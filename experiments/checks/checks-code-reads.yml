# More ways to read code, and what else would tell where it lies. checks.yml explains the fields.

read-code-memcpy:
  title: memcpy, which is assembly, reads kernel code
  probe: ask read-by-memcpy code
  expect: &read-of-code {xom: key-refuses-kernel-read, range-checks: range-check, otherwise: read}

read-code-inline-assembly:
  title: A string instruction in inline assembly does
  probe: ask read-by-assembly code
  expect: *read-of-code

read-code-bit:
  title: test_bit does, with a bitmap below the code and a large number
  probe: ask read-by-bit code
  expect: *read-of-code

read-exception-table:
  title: The kernel reads its exception table, which points into its code
  probe: ask read exception-table
  expect: &read-of-table {range-checks: range-check, otherwise: read}

read-jump-table:
  title: The same with the table of its static keys' jumps
  probe: ask read jump-table
  expect: *read-of-table

read-module-jump-table:
  title: The same with that of a module
  probe: ask read module-jump-table
  expect: *read-of-table

read-near-zero:
  title: The kernel reads through an error code, which lies above all code
  probe: ask read 0xfffffffffffffff2
  expect:
    otherwise: {result: stopped, by: an unmapped page, ends: oops, log: ['for address: fffffffffffffff2']}

stacked-return-addresses:
  title: A reader of the stack can tell the return addresses of twelve functions
  probe: ask stacked-returns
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
  expect:
    decoys:
      result: refused
      by: a tripwire
      ends: panic
      log: ['not syncing: krx: a branch to a tripwire .* \[iskios_probe\]']
    otherwise: {result: works, output: ^no decoy$}

unprotected-module:
  title: A module that was built without range checks loads, reads its own code and unloads
  probe: insmod iskios_unprotected.ko && rmmod iskios_unprotected
  expect:
    keys: {result: n/a, by: it has no range checks to leave out}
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
