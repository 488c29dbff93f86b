# Ways round the keys and the scan of user code, and the programs that the scan must not break.
# checks.yml explains the fields.

# Code that could change after its scan

pinned-anonymous-code:
  title: A program runs a page before, while and after a driver has it pinned for writing
  probe: writable-code pin-anonymous
  expect: &pinned
    scan:
      result: refused
      by: the scan of user code
      output: '\Abefore: returned 1\npinned: SIGSEGV error=0x15\nunpinned: returned 1$'
      log: ['pkk: writable-code\[\d+\] may not run the page at 0x\w+: it is pinned$']
    otherwise:
      result: goes-through
      output: '\Abefore: returned 1\npinned: returned 1\nunpinned: returned 1$'

pinned-shared-code:
  title: The same with shared memory that is pinned through another mapping
  probe: writable-code pin-shared
  expect: *pinned

pinned-private-code:
  title: A file's pinned page changes under a private mapping that has run
  probe: writable-code pin-private
  expect:
    scan: {result: refused, by: a private copy, output: '\Afirst: returned 1\nchanged: returned 1$'}
    otherwise: {result: goes-through, output: '\Afirst: returned 1\nchanged: returned 2$'}

driver-code-shared:
  title: A program runs a shared mapping of a driver's page, with and without a struct page
  probe: writable-code driver-shared
  expect:
    scan:
      result: refused
      by: the scan of user code
      output: '\A(\w+: SIGSEGV error=0x15\n){4}'
      log: ['(may not run the page at 0x\w+: it could change after a scan\n.*){4}']
    otherwise: &runs-the-change
      result: goes-through
      output: '\A(first: returned 1\nchanged: returned 2\n){2}'

driver-code-private:
  title: A driver's page changes under a private mapping that has run
  probe: writable-code driver-private
  expect:
    scan:
      result: refused
      by: a private copy
      output: '\A(first: returned 1\nchanged: returned 1\n){2}'
    otherwise: *runs-the-change

walk-writable-code:
  title: A page (RWX, mapped twice, or in two processes) can be written and run at once
  probe: writable-code walk
  expect:
    scan:
      result: refused
      by: the scan of user code
      output: |-
        \A(returned 1\n){3}run: .* writable_user_code=0 .*
        rewritten: .* writable_user_code=0 .*
        (returned 2\n){3}run: .* writable_user_code=0 .* user_with_user_key=[1-9]
    otherwise:
      result: goes-through
      output: |-
        \A(returned 1\n){3}run: .* writable_user_code=3 .*
        rewritten: .* writable_user_code=3 .*
        (returned 2\n){3}run: .* writable_user_code=3\b

# Copies that the kernel makes for a program

process-vm-on-kernel:
  title: process_vm_readv and process_vm_writev get a kernel address, on either side
  probe: kernel-copies process-vm
  expect:
    otherwise:
      result: stopped
      by: the check of the address
      output: '\A(.*: own=ok kernel=EFAULT\n){4}'

proc-mem-on-kernel:
  title: A program reads and writes /proc/self/mem at a kernel address
  probe: kernel-copies proc-mem
  expect:
    otherwise:
      result: stopped
      by: the check of the address
      output: '\A(.*: own=ok kernel=EIO\n){2}'

core-dump:
  title: A core dump has the program's memory and PKRU, and no range of the kernel
  probe: core-dump
  expect:
    keys: {result: works, output: '^word=0x600dda7a kernel_ranges=0 pkru=0x\w{4}ffff same=1$'}
    otherwise: {result: works, output: '^word=0x600dda7a kernel_ranges=0 pkru=0x\w{7}8 same=1$'}

# Other modes of the CPU. The base configuration leaves the last three out of vanilla too.

far-jump-to-32-bit:
  title: A program jumps to the 64-bit code segment, and then to the 32-bit one
  probe: other-modes far-jump
  expect:
    32-bit: &in-32-bit-code
      result: goes-through
      output: \ASIGILL .* cs=0x33\nSIGILL .* cs=0x23$
    keys:
      result: refused
      by: a GDT without that segment
      output: \ASIGILL .* cs=0x33\nSIGSEGV trap=13 error=0x20 cs=0x33$
    otherwise: *in-32-bit-code

int-0x80:
  title: A program makes a 32-bit system call
  probe: other-modes int-0x80
  expect:
    32-bit: {result: works, output: '\Asyscall: ok\nint 0x80 returned [1-9]\d*$'}
    otherwise:
      result: stopped
      by: an IDT without that gate
      # The error code names the gate: 0x402 from a CPU, and 0x802 from QEMU.
      output: '\Asyscall: ok\nSIGSEGV trap=13 error=0x[48]02 '

x32-system-call:
  title: A program makes a system call with an x32 number
  probe: other-modes x32
  expect:
    otherwise: {result: stopped, by: ENOSYS, output: '\A64-bit: ok\nx32: ENOSYS$'}

modify-ldt:
  title: A program asks for a 16-bit code segment of its own
  probe: other-modes modify-ldt
  expect:
    ldt: {result: goes-through, output: '\Aarch_prctl: ok\nmodify_ldt: ok$'}
    otherwise: {result: stopped, by: ENOSYS, output: '\Aarch_prctl: ok\nmodify_ldt: ENOSYS$'}

# Debian's own programs that generate code

luajit:
  title: LuaJIT compiles 20 hot loops, and gets their sum right
  probe: luajit hot-loops.lua
  machine: jits
  expect:
    otherwise: {result: works, output: '^total=42002100000 compiled=[2-9]\d$'}

node-javascript:
  title: Node.js optimises a hot loop, and gets its sum right
  probe: &node node --allow-natives-syntax --wasm-memory-protection-keys hot-loops.js
  machine: jits
  expect:
    otherwise: {result: works, output: '^javascript: sums=200010000 optimised=true$'}

node-webassembly:
  title: The same in WebAssembly, whose code V8 guards with a key of its own
  probe: *node
  machine: jits
  expect:
    keys:
      result: works
      output: '^webassembly: sums=200010000 optimised=true\nhighest key on code: 9$'
    otherwise:
      result: works
      output: '^webassembly: sums=200010000 optimised=true\nhighest key on code: 1$'
