; RUN: %llc -krx-xor-keys < %s | FileCheck %s
; RUN: %llc -krx-xor-keys -krx-seed=1 < %s | FileCheck %s --check-prefix=CUT
; RUN: %llc < %s | FileCheck %s --check-prefix=OFF

; OFF-NOT: krx_key

declare dso_local void @callee()
declare dso_local void @panic() noreturn

define void @calls() nounwind "fentry-call"="true" {
; CHECK-LABEL: {{^}}calls:
; CHECK:       callq __fentry__
; CHECK-NEXT:  movq .Lkrx_key.calls(%rip), %r11
; CHECK-NEXT:  xorq %r11, (%rsp)
; CHECK:       callq callee
; CHECK-NEXT:  movq $0, -8(%rsp)
; CHECK-NEXT:  popq
; CHECK-NEXT:  movq .Lkrx_key.calls(%rip), %r11
; CHECK-NEXT:  xorq %r11, (%rsp)
; CHECK-NEXT:  retq
; CUT:         callq callee
; CUT-NEXT:    jmp .LBB
  call void @callee()
  ret void
}

define void @dies() nounwind {
; CHECK-LABEL: {{^}}dies:
; CHECK:       xorq %r11, (%rsp)
; CHECK:       callq panic
; CHECK-NEXT:  .Lfunc_end
  call void @panic()
  unreachable
}

define void @maybe(i32 %x) nounwind optsize {
; OFF-LABEL:   {{^}}maybe:
; OFF:         je callee
; CHECK-LABEL: {{^}}maybe:
; CHECK:       testl
; CHECK-NEXT:  je [[TAKEN:.LBB[0-9_]+]]
; CHECK:       xorq %r11, (%rsp)
; CHECK-NEXT:  retq
; CHECK-NEXT:  [[TAKEN]]:
; CHECK-NEXT:  movq .Lkrx_key.maybe(%rip), %r11
; CHECK-NEXT:  xorq %r11, (%rsp)
; CHECK-NEXT:  jmp callee
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %call, label %done
call:
  tail call void @callee()
  ret void
done:
  ret void
}

define void @crowded(ptr %f) nounwind {
; CHECK-LABEL: {{^}}crowded:
; CHECK:       movq .Lkrx_key.crowded(%rip), %r10
; CHECK-NEXT:  xorq %r10, (%rsp)
; CHECK-NEXT:  jmpq *%r11
  tail call void (i64, ...) %f(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6)
  ret void
}

define ptr @return_address() nounwind {
; CHECK-LABEL: {{^}}return_address:
; CHECK:       xorq %r11, (%rsp)
; CHECK-NEXT:  movq (%rsp), %rax
; CHECK-NEXT:  xorq .Lkrx_key.return_address(%rip), %rax
  %address = call ptr @llvm.returnaddress(i32 0)
  ret ptr %address
}

define void @naked() naked nounwind {
; CHECK-LABEL: {{^}}naked:
; CHECK-NOT:   xorq
  call void asm sideeffect "ret", ""()
  unreachable
}

; CHECK:         .section .krx_keys,"aw",@progbits
; CHECK-NEXT:    .p2align 3
; CHECK-COUNT-5: .quad
; CHECK-NOT:     .quad
