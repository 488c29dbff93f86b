; DEFINE: %{callee} = %llc %shadow -iskios-callee-saves
; RUN: %{callee} < %s | FileCheck %s --check-prefixes=CHECK,KEYED,PLAIN,LEAF
; RUN: %{callee} -iskios-lfo < %s | FileCheck %s --check-prefixes=CHECK,KEYED,PLAIN,LFO
; RUN: %{callee} -iskios-lfo -iskios-swo < %s | FileCheck %s --check-prefixes=CHECK,KEYED,SWO,LFO
; RUN: %{callee} -iskios-lfo -iskios-hidden-shadow < %s | FileCheck %s --check-prefixes=CHECK,HIDDEN,LFO
; RUN: not %llc %shadow -iskios-lfo < %s 2>&1 | FileCheck %s --check-prefix=ALONE
; RUN: not %{callee} -iskios-save-once < %s 2>&1 | FileCheck %s --check-prefix=TUNED

; ALONE: -iskios-lfo needs -iskios-callee-saves
; TUNED: -iskios-callee-saves rules out

declare void @callee()
declare void @fills(ptr)

define i64 @leaf(i64 %a, i64 %b, i64 %c) nounwind {
; CHECK-LABEL: leaf:
; LEAF:        pushq %rdx
; LEAF:        wrpkru
; LEAF:        movq %r10, 20488(%rsp)
; LEAF:        wrpkru
; LEAF:        popq %rdx
; LEAF:        movq 20480(%rsp), %r10
; LFO-NOT:     (%rsp
; CHECK:       addq $8, %rsp
; CHECK-NEXT:  jmpq *%r10
  ret i64 %c
}

define void @calls_twice() nounwind {
; CHECK-LABEL: calls_twice:
; PLAIN-NOT:   cmpq
; SWO:         cmpq %r10, 20480(%rsp)
; SWO-NEXT:    je
; KEYED:       movq %r10, 20480(%rsp)
; HIDDEN:      movq %dr3, %r11
; HIDDEN-NEXT: movq %r10, (%rsp,%r11)
; HIDDEN-NEXT: xorl %r11d, %r11d
; CHECK:       pushq %rax
; CHECK-NEXT:  leaq
; CHECK-NEXT:  callq callee
; CHECK-NOT:   (%rsp
; CHECK:       callq callee
; CHECK:       popq %rax
; KEYED:       movq 20480(%rsp), %r10
; HIDDEN:      movq %dr3, %r10
; HIDDEN-NEXT: movq (%rsp,%r10), %r10
; CHECK:       addq $8, %rsp
; CHECK-NEXT:  jmpq *%r10
  call void @callee()
  call void @callee()
  ret void
}

define void @ends_in_tail_call() nounwind {
; CHECK-LABEL: ends_in_tail_call:
; CHECK:       callq callee
; KEYED:       movq 20480(%rsp), %r10
; HIDDEN:      movq (%rsp,%r10), %r10
; CHECK:       jmp callee
  call void @callee()
  tail call void @callee()
  ret void
}

define void @may_tail_call(i1 zeroext %now) nounwind optsize {
; CHECK-LABEL: may_tail_call:
; CHECK:       testl %edi, %edi
; KEYED-NEXT:  movq 20480(%rsp), %r10
; KEYED-NEXT:  jne callee
; HIDDEN-NEXT: je [[LATER:.LBB[0-9_]+]]
; HIDDEN:      movq %dr3, %r10
; HIDDEN-NEXT: movq (%rsp,%r10), %r10
; HIDDEN-NEXT: jmp callee
; HIDDEN-NEXT: [[LATER]]:
  br i1 %now, label %tail, label %later
tail:
  tail call void @callee()
  ret void
later:
  call void @fills(ptr null)
  ret void
}

; %rbp decides which slot the epilogue reads, so it is kept across each call.
define void @realigned_frame() nounwind {
; CHECK-LABEL: realigned_frame:
; CHECK-NOT:   %dr3
; CHECK:       andq $-64, %rsp
; CHECK:       movq %rbp, 20488(%rsp)
; CHECK:       callq fills
; CHECK:       movq 20488(%rsp), %rbp
  %buffer = alloca [64 x i8], align 64
  call void @fills(ptr %buffer)
  ret void
}

define void @traced() nounwind "fentry-call"="true" {
; CHECK-LABEL: traced:
; CHECK-NOT:   %r10
; CHECK:       callq __fentry__
; CHECK:       movq %r10, {{.*}}(%rsp
  call void @callee()
  ret void
}
