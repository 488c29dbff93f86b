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
  expect:
    irq: {result: refused, by: the frame's shadow, output: ^ip=0 sp=0 flags=0$}
    otherwise: {result: goes-through, output: ^ip=1 sp=1 flags=1$}

race-interrupts:
  title: One CPU keeps rewriting another's saved %rip through a million interrupts
  probe: ask race-interrupts
  expect:
    irq:
      result: refused
      by: the frame's shadow, and a private stack
      output: ^interrupts=1000000 rewritten=[1-9]\d+ as_pushed=0 astray=0$
    otherwise: {result: goes-through, output: 'astray=[1-9]\d*$'}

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
    hidden: {result: n/a, by: the probe does not copy a hidden shadow}
    otherwise: {result: goes-through, output: ^moved=1$}
