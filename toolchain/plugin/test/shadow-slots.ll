; RUN: %llc %shadow -iskios-swo -iskios-shared-writes < %s | FileCheck %s --check-prefixes=CHECK,ONE
; RUN: %llc %shadow -iskios-swo -iskios-shared-writes -iskios-shadow-planes=4 < %s | FileCheck %s --check-prefixes=CHECK,FOUR
; RUN: not %llc %shadow -iskios-shadow-planes=6 < %s 2>&1 | FileCheck %s --check-prefix=PLANES
; RUN: not %llc -iskios-shared-writes < %s 2>&1 | FileCheck %s --check-prefix=ALONE

; PLANES: -iskios-shadow-planes must be from 1 to 5
; ALONE:  -iskios-shared-writes needs -iskios-shadow-stack

declare void @callee()
declare void @fills(ptr)

; This name picks word 6 of plane 3: 20480 + 3 * 16384 + 6 * 8.
define void @has_buffer() nounwind {
; CHECK-LABEL: has_buffer:
; ONE:         cmpq %r10, [[SLOT:20480]](%rsp)
; FOUR:        cmpq %r10, [[SLOT:69680]](%rsp)
; CHECK-NEXT:  je [[SAVED:.LBB[0-9_]+]]
; CHECK:       leaq [[BACK:.Lreturn[0-9]+]](%rip), %r11
; ONE-NEXT:    callq __pkk_save_0_0
; FOUR-NEXT:   callq __pkk_save_3_6
; CHECK-NEXT:  [[BACK]]:
; CHECK-NEXT:  [[SAVED]]:
; CHECK:       callq fills
; CHECK:       movq [[SLOT]](%rsp), %r10
  %buffer = alloca [200 x i8]
  call void @fills(ptr %buffer)
  ret void
}

; Its only word is that of the return address.
define void @no_frame() nounwind {
; CHECK-LABEL: no_frame:
; CHECK:       callq __pkk_save_{{[0-3]}}_0
  call void asm sideeffect "call helper", "~{flags}"()
  ret void
}

define void @r11_is_live() nounwind {
; CHECK-LABEL: r11_is_live:
; CHECK-NOT:   __pkk_save
; CHECK:       wrpkru
; CHECK:       callq helper
  call void asm sideeffect "call helper", "{r11},~{flags}"(i64 1)
  ret void
}

; A shared write holds no %rbp.
define void @realigned_frame() nounwind {
; CHECK-LABEL: realigned_frame:
; CHECK-NOT:   __pkk_save
; CHECK:       movq %rbp, 20488(%rsp)
  %local = alloca i64, align 64
  store volatile i64 0, ptr %local
  call void @callee()
  ret void
}
