; RUN: %llc %shadow < %s | FileCheck %s --check-prefixes=CHECK,ALWAYS
; RUN: %llc %shadow -iskios-swo < %s | FileCheck %s --check-prefixes=CHECK,SWO
; RUN: %llc < %s | FileCheck %s --check-prefix=OFF --implicit-check-not=r10

declare void @callee()
declare void @takes(i64, i64, i64, i64)
declare void @stop() noreturn

define void @leaf() nounwind {
; CHECK-LABEL: leaf:
; CHECK-NOT:   wrpkru
; CHECK:       addq $8, %rsp
; CHECK-NEXT:  jmpq *%r10
; OFF-LABEL:   leaf:
; OFF:         retq
  ret void
}

define void @one_call() nounwind {
; CHECK-LABEL: one_call:
; ALWAYS-NOT:  cmpq
; SWO:         cmpq %r10, 20480(%rsp)
; SWO-NEXT:    je [[CALL:.LBB[0-9_]+]]
; CHECK:       xorl %ecx, %ecx
; CHECK-NEXT:  rdpkru
; CHECK-NEXT:  xorl $32, %eax
; CHECK-NEXT:  wrpkru
; CHECK-NEXT:  movq %cs, %rcx
; CHECK-NEXT:  testb $3, %cl
; CHECK-NEXT:  je [[RING1:.LBB[0-9_]+]]
; CHECK-NEXT:  [[TRAP1:.LBB[0-9_]+]]:
; CHECK-NEXT:  ud2
; CHECK-NEXT:  [[RING1]]:
; CHECK-NEXT:  cmpw $-52, %ax
; CHECK-NEXT:  jne [[TRAP1]]
; CHECK:       movq %r10, 20480(%rsp)
; CHECK-NEXT:  xorl %ecx, %ecx
; CHECK-NEXT:  xorl $32, %eax
; CHECK-NEXT:  wrpkru
; CHECK-NEXT:  movq %cs, %rcx
; CHECK-NEXT:  testb $3, %cl
; CHECK-NEXT:  je [[RING2:.LBB[0-9_]+]]
; CHECK-NEXT:  [[TRAP2:.LBB[0-9_]+]]:
; CHECK-NEXT:  ud2
; CHECK-NEXT:  [[RING2]]:
; CHECK-NEXT:  cmpw $-20, %ax
; CHECK-NEXT:  jne [[TRAP2]]
; SWO:         [[CALL]]:
; CHECK:       leaq [[RETURN:.Lreturn[0-9]+]](%rip), %r10
; CHECK-NEXT:  callq callee
; CHECK-NEXT:  [[RETURN]]:
; CHECK-NEXT:  movq 20480(%rsp), %r10
; CHECK:       jmpq *%r10
  call void @callee()
  ret void
}

; The pushes move %rsp, and must not move the slot.
define void @arguments_survive() nounwind {
; CHECK-LABEL: arguments_survive:
; CHECK:       pushq %rcx
; CHECK-NEXT:  pushq %rdx
; CHECK:       movq %r10, 20496(%rsp)
; CHECK:       popq %rdx
; CHECK-NEXT:  popq %rcx
; CHECK:       callq takes
; CHECK:       movq 20480(%rsp), %r10
  call void @takes(i64 1, i64 2, i64 3, i64 4)
  ret void
}

define void @tail_call() nounwind {
; CHECK-LABEL: tail_call:
; CHECK-NOT:   %r10
; CHECK:       jmp callee
  tail call void @callee()
  ret void
}

define void @conditional_tail_call(i1 %condition) nounwind optsize {
; CHECK-LABEL: conditional_tail_call:
; CHECK:       {{jne|je}} callee
; CHECK:       jmpq *%r10
  br i1 %condition, label %call, label %done
call:
  tail call void @callee()
  ret void
done:
  ret void
}

define void @no_return() nounwind {
; CHECK-LABEL: no_return:
; CHECK:       callq stop
; CHECK-NOT:   %r10
; CHECK:       .Lfunc_end
  call void @stop()
  unreachable
}

; Its epilogue takes %rsp from %rbp.
define void @realigned_frame() nounwind {
; CHECK-LABEL: realigned_frame:
; SWO:         cmpq %r10, 20480(%rsp)
; SWO-NEXT:    jne
; SWO:         cmpq %rbp, 20488(%rsp)
; SWO-NEXT:    je
; CHECK:       movq %r10, 20480(%rsp)
; CHECK-NEXT:  movq %rbp, 20488(%rsp)
; CHECK:       callq callee
; CHECK:       movq 20480(%rsp), %r10
; CHECK-NEXT:  movq 20488(%rsp), %rbp
  %local = alloca i64, align 64
  store volatile i64 0, ptr %local
  call void @callee()
  ret void
}

define void @variable_frame(i64 %size) nounwind {
; CHECK-LABEL: variable_frame:
; CHECK:       callq callee
; CHECK:       movq 20488(%rsp), %rbp
  %local = alloca i8, i64 %size
  store volatile i8 0, ptr %local
  call void @callee()
  ret void
}

define void @assembly_call() nounwind {
; CHECK-LABEL: assembly_call:
; CHECK:       movq %r10, 20480(%rsp)
; CHECK:       leaq [[END:.Lreturn[0-9]+]](%rip), %r10
; CHECK:       callq helper
; CHECK:       [[END]]:
; CHECK-NEXT:  movq 20480(%rsp), %r10
  call void asm sideeffect "1: call helper\0A2: /* a comment */", "~{flags}"()
  ret void
}

; %rcx is an input of the second call, and live across the first.
define void @live_across_assembly(i64 %a, i64 %b, i64 %c, i64 %rcx) nounwind {
; CHECK-LABEL: live_across_assembly:
; CHECK:       pushq %rcx
; CHECK:       popq %rcx
; CHECK:       callq first
; CHECK:       pushq %rcx
; CHECK:       popq %rcx
; CHECK:       callq second
  call void asm sideeffect "call first", "~{flags}"()
  call void asm sideeffect "call second", "{cx},~{flags}"(i64 %rcx)
  ret void
}

define void @assembly_without_call() nounwind {
; CHECK-LABEL: assembly_without_call:
; CHECK-NOT:   wrpkru
; CHECK:       jmpq *%r10
  call void asm sideeffect "nop # call nothing", "~{flags}"()
  ret void
}

; A callee may keep the copy of %rsp on the ordinary stack.
define void @copy_of_rsp() nounwind {
; CHECK-LABEL: copy_of_rsp:
; CHECK:       movq %rsp, %rbx
; CHECK-NOT:   %rbx, %rsp
; CHECK:       jmpq *%r10
; OFF-LABEL:   copy_of_rsp:
; OFF:         movq %rbx, %rsp
  %rsp = call i64 @llvm.read_register.i64(metadata !{!"rsp"})
  call void @callee()
  call void @llvm.write_register.i64(metadata !{!"rsp"}, i64 %rsp)
  ret void
}
