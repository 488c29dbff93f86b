; RUN: %llc %shadow -iskios-swo -iskios-save-once -iskios-shared-writes < %s \
; RUN:   | FileCheck %s --implicit-check-not="20480(%%rsp)"

declare void @callee()
declare void @other()
declare i1 @fails()
declare void @takes_eight(i64, i64, i64, i64, i64, i64, i64, i64)
declare void @stop() noreturn

define void @three_calls() nounwind {
; CHECK-LABEL: three_calls:
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK-COUNT-3: callq callee
; CHECK:       movq 20480(%rsp), %r10
; CHECK-NEXT:  popq
  call void @callee()
  call void @callee()
  call void @callee()
  ret void
}

; The path without a call neither saves nor reloads.
define void @slow_path(i1 %slow, ptr %out) nounwind {
; CHECK-LABEL: slow_path:
; CHECK:       je [[DONE:.LBB[0-9_]+]]
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       callq callee
; CHECK:       movq 20480(%rsp), %r10
; CHECK:       [[DONE]]:
  br i1 %slow, label %call, label %done
call:
  call void @callee()
  br label %done
done:
  store volatile i8 0, ptr %out
  ret void
}

; A call is certain, so one save serves both.
define void @call_is_certain(i1 %condition) nounwind {
; CHECK-LABEL: call_is_certain:
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       testb $1, %dil
; CHECK:       callq callee
; CHECK:       callq other
; CHECK:       movq 20480(%rsp), %r10
  br i1 %condition, label %first, label %second
first:
  call void @callee()
  br label %second
second:
  call void @other()
  ret void
}

; The save stays out of the loop, and its two ways out share a reload.
define void @loop(i1 %skip, ptr %out) nounwind {
; CHECK-LABEL: loop:
; CHECK:       jne [[DONE:.LBB[0-9_]+]]
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       Loop Header
; CHECK-COUNT-2: callq fails
; CHECK:       movq 20480(%rsp), %r10
; CHECK-NEXT:  [[DONE]]:
  br i1 %skip, label %done, label %again
again:
  %first = call i1 @fails()
  br i1 %first, label %done, label %more
more:
  %second = call i1 @fails()
  br i1 %second, label %done, label %again
done:
  store volatile i8 0, ptr %out
  ret void
}

; Pushed arguments move %rsp between the save and the reload.
define void @pushed_arguments() nounwind {
; CHECK-LABEL: pushed_arguments:
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK-COUNT-2: pushq $
; CHECK:       callq takes_eight
; CHECK-NEXT:  .Lreturn
; CHECK-NEXT:  addq $16, %rsp
; CHECK-NEXT:  movq 20480(%rsp), %r10
  call void @takes_eight(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8)
  ret void
}

define void @then_tail_call() nounwind {
; CHECK-LABEL: then_tail_call:
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       callq callee
; CHECK:       movq 20480(%rsp), %r10
; CHECK:       jmp other
  call void @callee()
  tail call void @other()
  ret void
}

define void @indirect_jump(ptr %target) nounwind {
; CHECK-LABEL: indirect_jump:
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       callq callee
; CHECK:       movq 20480(%rsp), %r10
; CHECK-NEXT:  jmpq *%rbx
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       callq other
; CHECK:       movq 20480(%rsp), %r10
  call void @callee()
  indirectbr ptr %target, [label %call, label %done]
call:
  call void @other()
  br label %done
done:
  ret void
}
@labels = constant [2 x ptr] [ptr blockaddress(@indirect_jump, %call), ptr blockaddress(@indirect_jump, %done)]

; The assembly branches in the middle of its block.
define void @asm_goto(i1 %skip, ptr %out) nounwind {
; CHECK-LABEL: asm_goto:
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       callq callee
; CHECK:       movq 20480(%rsp), %r10
; CHECK:       jb
; CHECK:       callq other
; CHECK:       movq 20480(%rsp), %r10
  br i1 %skip, label %done, label %call
call:
  call void @callee()
  callbr void asm sideeffect "jc ${0:l}", "!i"() to label %more [label %done]
more:
  call void @other()
  br label %done
done:
  store volatile i8 0, ptr %out
  ret void
}

define void @never_returns() nounwind {
; CHECK-LABEL: never_returns:
; CHECK:       callq callee
; CHECK:       callq stop
  call void @callee()
  call void @stop()
  unreachable
}

; A save would trap between the two wrpkru, so it stays with its call.
define void @opens_a_key(i1 %condition) nounwind {
; CHECK-LABEL: opens_a_key:
; CHECK-COUNT-2: wrpkru
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       callq callee
; CHECK:       movq 20480(%rsp), %r10
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       callq other
; CHECK:       movq 20480(%rsp), %r10
  call void asm sideeffect "wrpkru", "i,~{flags}"(i16 -52)
  call void asm sideeffect "wrpkru", "i,~{flags}"(i16 -20)
  br i1 %condition, label %first, label %second
first:
  call void @callee()
  br label %second
second:
  call void @other()
  ret void
}

; Its epilogue takes %rsp from %rbp, which has to come back from the shadow.
define void @realigned_frame() nounwind {
; CHECK-LABEL: realigned_frame:
; CHECK:       andq $-64, %rsp
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       movq %r10, 20480(%rsp)
; CHECK-NEXT:  movq %rbp, 20488(%rsp)
; CHECK:       callq callee
; CHECK:       callq other
; CHECK:       movq 20480(%rsp), %r10
; CHECK-NEXT:  movq 20488(%rsp), %rbp
; CHECK-NEXT:  movq %rbp, %rsp
  %local = alloca i64, align 64
  store volatile i64 0, ptr %local
  call void @callee()
  call void @other()
  ret void
}

; %rsp is not known here, so each call is protected by itself.
define void @variable_frame(i64 %size) nounwind {
; CHECK-LABEL: variable_frame:
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       movq %r10, 20480(%rsp)
; CHECK:       callq callee
; CHECK:       movq 20480(%rsp), %r10
; CHECK:       cmpq %r10, 20480(%rsp)
; CHECK:       movq %r10, 20480(%rsp)
; CHECK:       callq other
; CHECK:       movq 20480(%rsp), %r10
  %local = alloca i8, i64 %size
  store volatile i8 0, ptr %local
  call void @callee()
  call void @other()
  ret void
}
