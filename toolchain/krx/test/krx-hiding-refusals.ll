; What cannot be hidden stops the build, with the reason.
;
; RUN: split-file %s %t
; DEFINE: %{decoys} = not %llc -krx-decoys -krx-seed=1
; RUN: %{decoys} < %t/keeps.ll 2>&1 | FileCheck %s --check-prefix=ALIGN
; RUN: cat %t/keeps.ll %t/aligned | %{decoys} 2>&1 | FileCheck %s --check-prefix=R11
; RUN: cat %t/thunk.ll %t/aligned | %{decoys} 2>&1 | FileCheck %s --check-prefix=CALLEE
; RUN: cat %t/base.ll %t/aligned | %{decoys} 2>&1 | FileCheck %s --check-prefix=BASE
; RUN: not %llc -krx-xor-keys < %t/keeps.ll 2>&1 | FileCheck %s --check-prefix=FREE
; RUN: not %llc -krx-xor-keys < %t/pops.ll 2>&1 | FileCheck %s --check-prefix=EXIT
; RUN: not %llc -krx-seed=1 < %t/throws.ll 2>&1 | FileCheck %s --check-prefix=THROWS
; RUN: not %llc -krx-seed=1 < %t/endbr.ll 2>&1 | FileCheck %s --check-prefix=ENDBR
;
; ALIGN:  iskios: in f: a decoy would misalign the stack
; R11:    iskios: in f: its calling convention uses %r11
; CALLEE: iskios: in f: a callee's calling convention uses %r11
; BASE:   iskios: in f: inline assembly overwrites its frame's base pointer
; FREE:   iskios: in f: a calling convention leaves no register free
; EXIT:   iskios: in f: it leaves by neither a plain ret nor a tail call
; THROWS: iskios: in f: exception tables depend on the order of its blocks
; ENDBR:  iskios: in f: its entry cannot be both a jump and an endbr

;--- aligned
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"override-stack-alignment", i32 8}

;--- keeps.ll
define anyregcc void @f() {
  ret void
}

;--- thunk.ll
define void @f(ptr %target) "target-features"="+retpoline-indirect-calls,+retpoline-external-thunk" {
  call void %target()
  ret void
}

;--- base.ll
define void @f(i64 %size) {
  %fixed = alloca i8, align 64
  %grown = alloca i8, i64 %size
  call void asm sideeffect "", "r,r,~{rbx}"(ptr %fixed, ptr %grown)
  ret void
}

;--- pops.ll
define tailcc void @f(i64, i64, i64, i64, i64, i64, i64) {
  ret void
}

;--- throws.ll
declare void @callee()
declare i32 @__gxx_personality_v0(...)
define void @f() personality ptr @__gxx_personality_v0 {
  invoke void @callee() to label %done unwind label %caught
caught:
  landingpad { ptr, i32 } cleanup
  ret void
done:
  ret void
}

;--- endbr.ll
define void @f() {
  ret void
}
!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
