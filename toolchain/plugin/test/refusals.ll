; What cannot be protected stops the build, with the reason.
;
; RUN: split-file %s %t
; RUN: not %llc %shadow < %t/takes-r10.ll 2>&1 | FileCheck %s --check-prefix=R10
; RUN: not %llc %shadow < %t/after-call.ll 2>&1 | FileCheck %s --check-prefix=AFTER
; RUN: not %llc %shadow < %t/goto.ll 2>&1 | FileCheck %s --check-prefix=GOTO
; RUN: not %llc %shadow < %t/retpoline.ll 2>&1 | FileCheck %s --check-prefix=THUNK
; RUN: not %llc -iskios-smep < %t/retpoline.ll 2>&1 | FileCheck %s --check-prefix=THUNK
; RUN: not %llc -iskios-smep < %t/convention.ll 2>&1 | FileCheck %s --check-prefix=KEEPS
; RUN: not %llc -iskios-shadow-stack < %t/named.ll 2>&1 | FileCheck %s --check-prefix=LAYOUT
; RUN: not %llc -iskios-swo < %t/named.ll 2>&1 | FileCheck %s --check-prefix=SWO
; RUN: %llc %shadow < %t/named.ll | FileCheck %s --check-prefix=NAMED
;
; R10:    iskios: in f: the code uses %r10
; AFTER:  iskios: in f: inline assembly goes on after a call, with 'popq %rsp'
; GOTO:   iskios: in f: a call inside asm goto
; THUNK:  iskios: in f: retpolines and return thunks
; KEEPS:  iskios: in f: its calling convention preserves %r10
; LAYOUT: -iskios-shadow-offset must not be zero
; SWO:    -iskios-swo needs -iskios-shadow-stack
; NAMED:  popq %rsp
; NAMED:  movq 20480(%rsp), %r10

;--- takes-r10.ll
define void @f() {
  call void asm sideeffect "xorl %r10d, %r10d", "~{r10}"()
  ret void
}

;--- after-call.ll
define void @f() {
  call void asm sideeffect "call g; popq %rsp", ""()
  ret void
}

;--- named.ll
define void @f() {
  call void asm sideeffect "leaq 1f(%rip), %r10; call g; 1: popq %rsp", "~{r10}"()
  ret void
}

;--- goto.ll
define void @f() {
  callbr void asm sideeffect "call g", "!i"() to label %a [label %b]
a:
  ret void
b:
  ret void
}

;--- retpoline.ll
define void @f() "target-features"="+retpoline-indirect-calls" {
  ret void
}

;--- convention.ll
define preserve_mostcc void @f() {
  ret void
}

