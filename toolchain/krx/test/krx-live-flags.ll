# RUN: %llc -x mir -start-before=livedebugvalues -krx-range-checks -krx-level=1 < %s | FileCheck %s
# RUN: %llc -x mir -start-before=livedebugvalues -krx-range-checks < %s | FileCheck %s --check-prefix=MERGED
# RUN: %llc -x mir -start-before=livedebugvalues -krx-range-checks -krx-mpx < %s | not grep pushfq

# CHECK-LABEL: moves_up:
# CHECK-NOT:   pushfq
# CHECK:       cmpq $krx_limit
# CHECK:       testq
# CHECK-NEXT:  cmoveq (%rsi)
---
name: moves_up
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $rax, $rdi, $rsi
    TEST64rr $rdi, $rdi, implicit-def $eflags
    $rax = CMOV64rm $rax, $rsi, 1, $noreg, 0, $noreg, 4, implicit $eflags
    RET64 $rax
...

# CHECK-LABEL: cannot_move:
# CHECK:       addq
# CHECK:       pushfq
# CHECK:       cmpq $krx_limit
# CHECK:       popfq
# CHECK:       cmoveq (%rsi)
---
name: cannot_move
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $rax, $rdi, $rsi
    $rsi = ADD64rr $rsi, $rdi, implicit-def $eflags
    $rax = CMOV64rm $rax, $rsi, 1, $noreg, 0, $noreg, 4, implicit $eflags
    RET64 $rax
...

# CHECK-LABEL: no_free_register:
# CHECK:       pushfq
# CHECK:       pushq %rax
# CHECK-NEXT:  leaq 24(%rsp,%rsi), %rax
# CHECK:       cmpq $krx_limit, %rax
# CHECK:       popq %rax
# CHECK:       popfq
---
name: no_free_register
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $rax, $rbx, $rcx, $rdx, $rbp, $rdi, $rsi, $r8, $r9, $r10, $r11, $r12, $r13, $r14, $r15
    $rsi = ADD64rr $rsi, $rdi, implicit-def $eflags
    $rax = CMOV64rm $rax, $rsp, 1, $rsi, 8, $noreg, 4, implicit $eflags
    RET64 $rax, $rbx, $rcx, $rdx, $rbp, $rdi, $r8, $r9, $r10, $r11, $r12, $r13, $r14, $r15
...

# MERGED-LABEL: spares_a_checked_register:
# MERGED:       cmpq $krx_limit, %rax
# MERGED:       pushq %rcx
# MERGED-NOT:   krx_limit, %rax
# MERGED:       retq
---
name: spares_a_checked_register
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $rax, $rbx, $rcx, $rdx, $rbp, $rdi, $rsi, $r8, $r9, $r10, $r11, $r12, $r13, $r14, $r15
    $rdx = ADD64rm $rdx, $rax, 1, $noreg, 0, $noreg, implicit-def dead $eflags
    $rdx = ADD64rm $rdx, $rdi, 1, $rsi, 0, $noreg, implicit-def dead $eflags
    $rdx = ADD64rm $rdx, $rax, 1, $noreg, 8, $noreg, implicit-def dead $eflags
    RET64 $rax, $rbx, $rcx, $rdx, $rbp, $rdi, $r8, $r9, $r10, $r11, $r12, $r13, $r14, $r15
...
