; RUN: %llc -iskios-trap-seed=0x1 < %s > %t.1
; RUN: FileCheck %s --check-prefixes=CHECK,BARE < %t.1
; RUN: %llc -iskios-trap-seed=0x1 %shadow -iskios-callee-saves < %s | FileCheck %s --check-prefixes=CHECK,SHADOW
; RUN: %llc -iskios-trap-seed=0x1 < %s | diff %t.1 -
; RUN: %llc -iskios-trap-seed=0x2 < %s > %t.2
; RUN: not diff %t.1 %t.2
; RUN: %llc < %s | FileCheck %s --check-prefix=OFF
; RUN: not %llc -iskios-trap-seed= < %s 2>&1 | FileCheck %s --check-prefix=BAD
; RUN: not %llc -iskios-trap-seed=0x1 -iskios-smep < %s 2>&1 | FileCheck %s --check-prefix=BAD

; OFF-NOT: .fill
; BAD:     -iskios-trap-seed needs a value, and rules out the branch checks

declare void @callee()
declare void @panic() noreturn

define void @calls() nounwind {
; CHECK-LABEL: calls:
; CHECK-NOT:   {{^[[:space:]]+[a-z]}}
; CHECK:       .byte 235
; CHECK-NEXT:  .byte [[ENTRY:[0-9]{1,2}]]{{$}}
; CHECK-NEXT:  .fill [[ENTRY]], 1, 0xcc
; SHADOW:      wrpkru
; CHECK:       pushq %rax
; CHECK:       .byte 235
; CHECK-NEXT:  .byte [[BEFORE:[0-9]{1,2}]]{{$}}
; CHECK-NEXT:  .fill [[BEFORE]], 1, 0xcc
; SHADOW:      leaq [[BACK:.Lreturn[0-9]+]](%rip), %r10
; SHADOW-NEXT: callq callee
; SHADOW-NEXT: [[BACK]]:
; BARE-NOT:    %r10
; BARE:        callq callee
; CHECK-NEXT:  #APP
; CHECK:       .byte 235
; CHECK-NEXT:  .byte [[AFTER:[0-9]{1,2}]]{{$}}
; CHECK-NEXT:  .fill [[AFTER]], 1, 0xcc
; CHECK:       popq %rax
; BARE-NEXT:   retq
  call void @callee()
  ret void
}

; A jump there would lead out of the function.
define void @never_returns() nounwind {
; CHECK-LABEL: never_returns:
; CHECK:       callq panic
; CHECK-NOT:   .byte
; CHECK:       .fill
  call void @panic()
  unreachable
}

; The tracer is found by its place.
define void @traced() nounwind "fentry-call"="true" {
; CHECK-LABEL: traced:
; CHECK-NOT:   .fill
; CHECK:       callq __fentry__
; CHECK:       .fill
  ret void
}
