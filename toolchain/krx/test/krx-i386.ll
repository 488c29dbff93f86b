; The two schemes on i386, where three arguments leave no register free.
;
; DEFINE: %{llc} = %llc -mtriple=i386-linux -code-model=small
; RUN: %{llc} -krx-xor-keys < %s | FileCheck %s --check-prefix=XOR
; RUN: %{llc} -krx-decoys -krx-seed=1 -krx-entropy=1 < %s | FileCheck %s --check-prefix=DECOY
; RUN: not %{llc} -krx-range-checks < %s 2>&1 | FileCheck %s --check-prefix=CHECKS
; RUN: not %{llc} -krx-seed=1 -relocation-model=pic < %s 2>&1 | FileCheck %s --check-prefix=PIC
;
; CHECKS: iskios: only x86-64 code can have range checks
; PIC:    iskios: i386 code needs -fno-pic

declare void @three(i32 inreg, i32 inreg, i32 inreg)

; XOR-LABEL: crowded:
; XOR:      pushl %ecx
; XOR-NEXT: movl %cs:.Lkrx_key.crowded, %ecx
; XOR-NEXT: xorl %ecx, 4(%esp)
; XOR-NEXT: popl %ecx
; XOR-NEXT: calll three
; XOR-NEXT: movl $0, -4(%esp)
; XOR-NEXT: movl %cs:.Lkrx_key.crowded, %ecx
; XOR-NEXT: xorl %ecx, (%esp)
; XOR-NEXT: retl
;
; DECOY-LABEL: crowded:
; DECOY:      movl $.Ltripwire0, -12(%esp)
; DECOY-NEXT: calll three
define void @crowded(i32 inreg %a, i32 inreg %b, i32 inreg %c) nounwind {
  call void @three(i32 inreg %a, i32 inreg %b, i32 inreg %c)
  ret void
}

; XOR-LABEL: caller:
; XOR:      #APP
; XOR-NEXT: movl %cs:.Lkrx_key.caller, %e
define ptr @caller() nounwind {
  %site = call ptr @llvm.returnaddress(i32 0)
  ret ptr %site
}

; XOR:      .Lkrx_key.caller:
; XOR-NEXT: .long

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"override-stack-alignment", i32 4}
