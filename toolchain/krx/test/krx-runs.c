// A varied program gives the same answers under each scheme and seed. It also
// looks at its own frames, to see that the scheme is in force.
//
// DEFINE: %{cc} = clang %s -static -nostdlib -ffreestanding -fno-pic \
// DEFINE:   -fuse-ld=lld -mno-red-zone -mstack-alignment=8 -mno-sse -o %t \
// DEFINE:   -fplugin=%plugin -mllvm=-verify-machineinstrs
// DEFINE: %{xor} = %{cc} -DXOR -mllvm=-krx-xor-keys
// DEFINE: %{decoys} = %{cc} -DDECOYS -mllvm=-krx-decoys
//
// RUN: %{cc} -O2 && %t
// RUN: %{cc} -O2 -DXOR && not %t
// RUN: %{cc} -O2 -DDECOYS && not %t
//
// RUN: %{cc} -O2 -mllvm=-krx-seed=1 && %t
// RUN: %{cc} -Os -mllvm=-krx-seed=2 -mllvm=-krx-entropy=200 -g && %t
// RUN: %{xor} -Os && %t
// RUN: %{xor} -O2 -mllvm=-krx-seed=1 -fno-omit-frame-pointer && %t
// RUN: %{xor} -Os -mllvm=-krx-seed=2 -g && %t
// RUN: %{xor} -O0 -mllvm=-krx-seed=3 && %t
// RUN: %{decoys} -O2 -mllvm=-krx-seed=1 && %t
// RUN: %{decoys} -O2 -mllvm=-krx-seed=2 -fno-omit-frame-pointer && %t
// RUN: %{decoys} -Os -mllvm=-krx-seed=3 -g && %t
// RUN: %{decoys} -Os -mllvm=-krx-seed=4 && %t
// RUN: %{decoys} -O0 -mllvm=-krx-seed=5 && %t
//
// DEFINE: %{i386} = -m32 -mregparm=3 -mstack-alignment=4
// DEFINE: %{bare} = -fomit-frame-pointer
// RUN: %if runs-i386 %{ \
// RUN:   %{cc} %{i386} -O2 && %t && \
// RUN:   %{cc} %{i386} -O2 -DXOR && not %t && \
// RUN:   %{cc} %{i386} -O2 -DDECOYS && not %t && \
// RUN:   %{xor} %{i386} -O2 -mllvm=-krx-seed=1 && %t && \
// RUN:   %{xor} %{i386} -Os -mllvm=-krx-seed=2 %{bare} && %t && \
// RUN:   %{decoys} %{i386} -O2 -mllvm=-krx-seed=1 && %t && \
// RUN:   %{decoys} %{i386} -O2 -mllvm=-krx-seed=2 %{bare} && %t && \
// RUN:   %{decoys} %{i386} -Os -mllvm=-krx-seed=3 %{bare} && %t && \
// RUN:   %{decoys} %{i386} -O0 -mllvm=-krx-seed=4 && %t %}

#include <stdarg.h>

#define APART __attribute__((noinline))
#define EXPECT(Fact) ((Fact) ? (void)0 : leave(__COUNTER__ + 1))

typedef long Six(long, long, long, long, long, long);
typedef long Open(long, ...);
struct Big {
  long Words[5];
};

volatile long One = 1;

APART _Noreturn void leave(long Status) {
#ifdef __i386__
  asm volatile("int $0x80" : : "a"(1), "b"(Status));
#else
  asm volatile("syscall" : : "a"(60), "D"(Status));
#endif
  __builtin_unreachable();
}

APART long twice(long X) { return 2 * X; }

APART long six(long A, long B, long C, long D, long E, long F) {
  return A + B + C + D + E + 10 * F;
}

APART long eight(long A, long B, long C, long D, long E, long F, long G,
                 long H) {
  return six(A, B, C, D, E, F) + 100 * G + 1000 * H;
}

APART long handsOn(long A, long B, long C, long D, long E, long F, long G,
                   long H) {
  return eight(B, A, C, D, E, F + 1, G, H);
}

APART long targetOnStack(long A, long B, long C, long D, long E, long F,
                         Six *Target) {
  return Target(A, B, C, D, E, F);
}

APART long sum(long Count, ...) {
  va_list Terms;
  va_start(Terms, Count);
  long Sum = 0;
  while (Count--)
    Sum += va_arg(Terms, long);
  va_end(Terms);
  return Sum;
}

// Its arguments leave only %r11 for the target.
APART long crowded(Open *Target, long X) { return Target(5, X, X, X, X, X); }

APART long byValue(struct Big Value) { return Value.Words[0] + Value.Words[4]; }

APART void fill(long *Words, long Count) {
  for (long I = 0; I < Count; ++I)
    Words[I] = I * One;
}

APART long realigned(long Count, long B, long C, long D, long E, long F,
                     long G) {
  _Alignas(64) long Fixed[4];
  long *Grown = __builtin_alloca(Count * sizeof(long));
  long *volatile Address = Fixed;
  fill(Fixed, 4);
  fill(Grown, Count);
  return (long)Address % 64 + Fixed[3] + Grown[Count - 1] + G;
}

APART long table(long X) {
  switch (X) {
  case 0:
    return twice(One) + 1;
  case 1:
    return One + 6;
  case 2:
    return twice(X);
  case 4:
    return sum(1, X) + One;
  case 5:
    leave(99);
  default:
    __builtin_unreachable();
  }
}

APART long asmGoto(long X) {
  asm goto("test %0, %0; jz %l1" : : "r"(X) : "cc" : Zero);
  return twice(X) + 1;
Zero:
  return -1;
}

APART long computedGoto(long X) {
  static void *const Labels[] = {&&Done, &&Again};
  long Steps = 0;
Again:
  Steps += twice(One);
  goto *Labels[--X > 0];
Done:
  return Steps;
}

APART long maybeTail(long X) { return X > 3 ? twice(X) : X; }
APART long fibonacci(long N) {
  return N < 2 ? N : fibonacci(N - 1) + fibonacci(N - 2);
}
#ifndef __i386__
__attribute__((preserve_most))
#endif
APART long careful(long X) {
  return twice(X) + 1;
}

APART const unsigned char *returnSite(void) {
  return __builtin_return_address(0);
}

APART void checkFrame(void) {
  const unsigned char *volatile *Frame = __builtin_frame_address(0);
  const unsigned char *Site = __builtin_return_address(0);
#if defined(XOR)
  EXPECT(Frame[1] != Site);
#elif defined(DECOYS)
  EXPECT(Frame[1] == Site || Frame[2] == Site);
  extern const unsigned char __executable_start[], etext[];
  const unsigned char *Decoy = Frame[Frame[1] == Site ? 2 : 1];
  EXPECT(Decoy > __executable_start && Decoy < etext && *Decoy == 0xcc);
#else
  EXPECT(Frame[1] == Site);
#endif
}

APART void checkFrameByTailCall(void) { checkFrame(); }

void _start(void) {
  enum { Call = 0xe8, CallSize = 5 };
  long X = One;
  EXPECT(eight(X, 2, 3, 4, 5, 6, 7, 8) == 8775);
  EXPECT(handsOn(X, 2, 3, 4, 5, 6, 7, 8) == 8785);
  EXPECT(targetOnStack(X, 2, 3, 4, 5, 6, six) == 75);
  EXPECT(sum(8, X, 2L, 3L, 4L, 5L, 6L, 7L, 8L) == 36);
  EXPECT(crowded(sum, X) == 5);
  EXPECT(byValue((struct Big){{X, 2, 3, 4, 5}}) == 6);
  EXPECT(realigned(9 * X, 0, 0, 0, 0, 0, 100) == 111);
  EXPECT(table(X - 1) == 3 && table(X) == 7);
  EXPECT(table(2 * X) == 4 && table(4 * X) == 5);
  EXPECT(asmGoto(X) == 3 && asmGoto(X - 1) == -1);
  EXPECT(computedGoto(4 * X) == 8);
  EXPECT(maybeTail(X) == 1 && maybeTail(4 * X) == 8);
  EXPECT(fibonacci(15 * X) == 610);
  EXPECT(careful(X) + careful(X + 1) == 8);
  EXPECT(returnSite()[-CallSize] == Call);
  checkFrame();
  checkFrameByTailCall();
  leave(0);
}
