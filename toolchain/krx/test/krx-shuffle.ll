; RUN: %llc -krx-seed=1 < %s > %t.1
; RUN: FileCheck %s < %t.1
; RUN: %llc -krx-seed=2 < %s > %t.2
; RUN: FileCheck %s < %t.2
; RUN: %llc -krx-seed=1 < %s | diff %t.1 -
; RUN: %llc -krx-seed=1 -krx-entropy=0 < %s | FileCheck %s --check-prefix=FEW
; RUN: %llc -krx-seed=1 -krx-entropy=2 < %s | FileCheck %s --check-prefix=COLD
; RUN: %llc < %s | FileCheck %s --check-prefix=OFF
;
; Another seed gives each function another section and another layout.
; RUN: cat %t.1 %t.2 | grep -F .text.krx. | sort | uniq -d | count 0
; RUN: cat %t.1 %t.2 | awk '/^[a-z_]+:/ { Body = "" } { Body = Body $0 } \
; RUN:   /^.Lfunc_end/ { print Body }' | sort | uniq -d | FileCheck %s --check-prefix=SAME
;
; OFF-NOT:  {{krx|int3}}
; SAME-NOT: {{.}}
; SAME:     {{^}}naked:
; SAME-NOT: {{^[a-z]}}

source_filename = "a.c"

declare void @callee()
declare void @panic() noreturn

; lg(12!) < 30 <= lg(13!), so one slice of code takes twelve phantoms, and
; one more may lead them.
; RUN: sed -n '/^leaf:/,/^.Lfunc_end/p' %t.1 | grep int3 -B1 | grep -c %%bb | FileCheck %s --check-prefix=PHANTOMS
; PHANTOMS: {{^1[23]$}}
;
; Seeds that differ in their last digit all put its code at different offsets.
; RUN: echo 0 1 2 3 4 5 6 7 8 9 a b c d e f | tr ' ' '\n' | xargs -I@ sh -c \
; RUN:   "%llc -krx-seed=0x5@ < %s | sed -n '/^leaf:/,/retq/{p;/retq/q}' | grep -c int3" \
; RUN:   | sort -u | count 16
define void @leaf() nounwind {
; CHECK:       .section .text.krx.{{([ab][0-9a-f]{16})}},"ax",@progbits
; CHECK-LABEL: {{^}}leaf:
; CHECK-NEXT:  # %bb.0:
; CHECK-NEXT:  jmp [[FIRST:.LBB[0-9_]+]]
; CHECK:       [[FIRST]]:
; CHECK-NEXT:  retq
; FEW-LABEL:   {{^}}leaf:
; FEW-NOT:     int3
; FEW:         .Lfunc_end
  ret void
}

define void @calls() nounwind "fentry-call"="true" {
; CHECK-LABEL: {{^}}calls:
; CHECK:       callq __fentry__
; CHECK-NEXT:  jmp .LBB
; CHECK:       callq callee
; CHECK-NEXT:  jmp .LBB
  call void @callee()
  ret void
}

define void @dies() nounwind {
; CHECK-LABEL: {{^}}dies:
; CHECK:       callq panic
; CHECK-NEXT:  # %bb
; CHECK-NEXT:  ud2
  call void @panic()
  unreachable
}

define void @leaves_by_assembly() nounwind {
; CHECK-LABEL: {{^}}leaves_by_assembly:
; CHECK:       #NO_APP
; CHECK-NEXT:  # %bb
; CHECK-NEXT:  int3
  call void asm sideeffect "jmp callee", ""()
  unreachable
}

define void @empty() nounwind {
; CHECK-LABEL: {{^}}empty:
; CHECK:       jmp [[FIRST:.LBB[0-9_]+]]
; CHECK:       [[FIRST]]:
; CHECK-NEXT:  # %bb
; CHECK-NEXT:  ud2
  unreachable
}

; Two bits take three slices. The cuts fall around the loop, and not within it.
define void @loops(ptr %p, i32 %n) nounwind {
; FEW-LABEL:  {{^}}loops:
; FEW:        jmp
; FEW-NOT:    jmp
; FEW:        .Lfunc_end
; COLD-LABEL: {{^}}loops:
; COLD:       movl $1, (%rdi)
; COLD-NOT:   jmp
; COLD:       movl $2, (%rdi)
entry:
  store volatile i32 0, ptr %p
  br label %head
head:
  store volatile i32 1, ptr %p
  %a = load volatile i32, ptr %p
  %stop = icmp eq i32 %a, 0
  br i1 %stop, label %done, label %latch, !prof !0
latch:
  store volatile i32 2, ptr %p
  %b = load volatile i32, ptr %p
  %last = icmp eq i32 %b, %n
  br i1 %last, label %done, label %head, !prof !0
done:
  ret void
}

define void @naked() naked nounwind {
; CHECK-LABEL: {{^}}naked:
; CHECK-NOT:   {{jmp|int3}}
; CHECK:       .Lfunc_end
  call void asm sideeffect "ret", ""()
  unreachable
}

define void @placed() nounwind section ".init.text" {
; CHECK:      .section .init.text
; CHECK-NOT:  .section
; CHECK:      {{^}}placed:
; CHECK-NEXT: # %bb.0:
; CHECK-NEXT: jmp
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 1000}
