; RUN: %llc %shadow < %s | FileCheck %s --check-prefixes=CHECK,PASSED
; RUN: %llc -iskios-smep < %s | FileCheck %s --check-prefixes=CHECK,PASSED
; RUN: %llc < %s | FileCheck %s --implicit-check-not=r11

; CHECK-LABEL: traced:
; PASSED:      leaq 5(%rip), %r11
; PASSED-NEXT: callq __fentry__
; PASSED-NOT:  20480(%rsp)
; PASSED:      jmpq *%r10
define void @traced() "fentry-call"="true" {
  ret void
}

; CHECK-LABEL: untraced:
; CHECK-NOT:   r11
define void @untraced() {
  ret void
}
