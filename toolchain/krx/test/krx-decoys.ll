; Each function has its decoy below with one of the seeds, and above with the
; other.
;
; RUN: split-file %s %t
; DEFINE: %{below} = %llc -krx-decoys -krx-entropy=0 -krx-seed=5
; DEFINE: %{above} = %llc -krx-decoys -krx-entropy=0 -krx-seed=1
; RUN: cat %t/head %t/arguments | %{below} | FileCheck %s --check-prefixes=ARGUMENTS,BELOW
; RUN: cat %t/head %t/arguments | %{above} | FileCheck %s --check-prefixes=ARGUMENTS,ABOVE
; RUN: cat %t/head %t/tail | %{below} | FileCheck %s --check-prefix=TAIL-BELOW
; RUN: cat %t/head %t/tail | %{above} | FileCheck %s --check-prefix=TAIL-ABOVE
; RUN: cat %t/head %t/crowded | %{below} | FileCheck %s --check-prefix=CROWDED
; RUN: cat %t/head %t/calls | %{below} | FileCheck %s --check-prefix=CALLS
;
; ARGUMENTS:      callq __fentry__
; BELOW:          pushq %r11
; BELOW-NEXT:     movq 8(%rsp), %rax
; ABOVE:          pushq (%rsp)
; ABOVE-NEXT:     movq %r11, 8(%rsp)
; ABOVE-NEXT:     movq (%rsp), %rax
; ARGUMENTS-NEXT: addq 16(%rsp), %rax
; BELOW-NEXT:     popq %r11
; ABOVE-NEXT:     popq (%rsp)
; ARGUMENTS-NEXT: retq
;
; TAIL-BELOW:      popq %r11
; TAIL-BELOW-NEXT: jmpq *8(%rsp)
; TAIL-ABOVE:      movq 8(%rsp), %r11
; TAIL-ABOVE-NEXT: popq (%rsp)
; TAIL-ABOVE-NEXT: jmpq *8(%rsp)
;
; CROWDED:      movq %r11, %r10
; CROWDED-NEXT: popq %r11
; CROWDED-NEXT: jmpq *%r10
;
; CALLS-DAG: leaq .Ltripwire0(%rip), %r11{{[[:space:]]+}}callq first{{[[:space:]]+}}jmp
; CALLS-DAG: leaq .Ltripwire1(%rip), %r11{{[[:space:]]+}}callq second{{[[:space:]]+}}jmp
; CALLS-DAG: .Ltripwire0:{{[[:space:]]+}}int3
; CALLS-DAG: .Ltripwire1:{{[[:space:]]+}}int3
; CALLS:     .Lfunc_end

;--- head
source_filename = "a.c"
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"override-stack-alignment", i32 8}

;--- arguments
define ptr @f(i64, i64, i64, i64, i64, i64, i64 %seventh) nounwind "fentry-call"="true" {
  %address = call ptr @llvm.returnaddress(i32 0)
  %sum = getelementptr i8, ptr %address, i64 %seventh
  ret ptr %sum
}

;--- tail
define void @f(i64, i64, i64, i64, i64, i64, ptr %target) nounwind {
  tail call void %target()
  ret void
}

;--- crowded
define void @f(ptr %target) nounwind {
  tail call void (i64, ...) %target(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6)
  ret void
}

;--- calls
declare dso_local void @first()
declare dso_local void @second()
define void @f() nounwind {
  call void @first()
  call void @second()
  ret void
}
