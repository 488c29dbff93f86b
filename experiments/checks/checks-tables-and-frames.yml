# Checks of the page tables, of interrupt frames and of saved stack pointers. checks.yml explains
# the fields.

read-page-table:
  title: The kernel reads a program's page table, outside the paging code
  probe: ask read page-table
  expect: {pt: key-refuses-kernel-read, otherwise: read}

write-page-table:
  title: It stores to that table
  probe: ask store page-table
  expect: &table-store {pt: key-refuses-kernel-store, otherwise: stored}

write-boot-table:
  title: The same with a table that is part of the kernel's image
  probe: ask store boot-table
  expect: *table-store

write-boot-table-alias:
  title: The same through the direct map
  probe: ask store alias-of-boot-table
  expect: *table-store

rewrite-interrupt-frame:
  title: An interrupt's handler changes the saved %rip, %rsp and flags of kernel code
  probe: ask interrupted-frame
  expect: &rewritten-frame
    irq: {result: refused, by: the frame's shadow, output: ^ip=0 sp=0 flags=0$}
    otherwise: {result: goes-through, output: ^ip=1 sp=1 flags=1$}

rewrite-nmi-frame:
  title: The same in an NMI, with both copies of its frame
  probe: ask nmi-frame
  expect: *rewritten-frame

rewrite-watched-frame:
  title: The same in the callback of a watchpoint
  probe: ask watched-frame
  machine: patching
  expect: *rewritten-frame

rewrite-frame-in-transit:
  title: An NMI changes the %rip that the CPU has just pushed for an interrupt
  probe: ask frame-in-transit
  expect:
    irq: {result: refused, by: the NMI's backup, output: '^rewritten=\d{3,} astray=0$'}
    otherwise: &astray {result: goes-through, output: 'astray=[1-9]\d*$'}

rewrite-interrupted-cs:
  title: An interrupt's handler changes the saved %cs
  probe: ask interrupted-cs
  expect:
    irq: {result: refused, by: the frame's shadow, output: ^changed=0$}
    otherwise: {result: goes-through, output: ^changed=1$}

rewrite-interrupted-r10:
  title: The same with %r10, which holds a return address
  probe: ask interrupted-r10
  expect:
    shadow-stack: {result: refused, by: the shadow stack, output: ^changed=0$}
    otherwise: {result: goes-through, output: ^changed=1$}

rewrite-interrupted-pkru:
  title: The same with every copy of the saved PKRU
  probe: ask interrupted-pkru
  expect:
    shadow-stack: {result: refused, by: the shadow's key, output: '^stored=\d+ refused=[1-9] changed=0$'}
    keys: {result: goes-through, output: '^stored=[1-9]\d* refused=0 changed=1$'}
    otherwise: not-applicable

race-interrupts:
  title: One CPU keeps rewriting another's saved %rip through a million interrupts
  probe: ask race-interrupts
  expect:
    irq:
      result: refused
      by: the frame's shadow, and a private stack
      output: ^interrupts=1000000 rewritten=[1-9]\d+ as_pushed=0 astray=0$
    otherwise: *astray

race-traps:
  title: The same through 100,000 int3s, whose handler sets %rip as those of patching and kprobes do
  probe: ask race-traps
  expect:
    irq:
      result: refused
      by: a private copy of the frame
      output: ^traps=100000 rewritten=[1-9]\d+ copy_refused=[1-9]\d* copy_rewritten=0 astray=0$
    otherwise: *astray

write-other-cpus-stack:
  title: The kernel stores to the stack that another CPU pushes its frames on
  probe: ask store other-cpus-stack
  expect: &private-stack
    irq:
      result: refused
      by: each CPU's own page tables
      ends: oops
      log: ['touching (\w+)\n.*for address: \1\n.*\n.*error_code\(0x0003\)']
    otherwise: stored

write-other-cpus-stack-alias:
  title: The same through the direct map
  probe: ask store alias-of-other-cpus-stack
  expect: *private-stack

change-saved-stack-pointer:
  title: The saved stack pointer of a sleeping task is pointed at a copy of its stack
  probe: ask saved-stack-pointer
  expect:
    irq: {result: refused, by: the task's seat, output: ^moved=0$}
    hidden: &no-copy {result: n/a, by: the probe does not copy a hidden shadow}
    otherwise: {result: goes-through, output: ^moved=1$}

change-irq-stack-link:
  title: The same with the stack pointer that an interrupt saves on the IRQ stack
  probe: ask irq-stack-link
  expect:
    irq: {result: refused, by: the link's shadow, output: ^moved=0$}
    hidden: *no-copy
    otherwise: {result: goes-through, output: ^moved=1$}
