// SPDX-License-Identifier: MIT
// The paper's Table 2: a function that adds a constant, called in each way.
//   calls ROUNDS
#include "../timing.h"

#include <erim.h>
#include <err.h>
#include <stdlib.h>
#include <sys/syscall.h>

// The compiler must not fold the loop.
static inline int add(int number) {
  __asm__ volatile("add $3, %0" : "+r"(number));
  return number;
}

static inline int add_inside(int number) {
  ERIM_ENTER(ERIM_SECRET_0);
  number = add(number);
  ERIM_LEAVE();
  return number;
}

static inline int add_after_getpid(int number) {
  long call = SYS_getpid;
  __asm__ volatile("syscall" : "+a"(call) : : "rcx", "r11", "memory");
  return add(number);
}

#define CALLED(name, inlined)                                                  \
  __attribute__((noipa)) static int name(int number) { return inlined(number); }
CALLED(call, add)
CALLED(call_inside, add_inside)
CALLED(call_getpid, add_after_getpid)

ERIM_ENTRY(ERIM_SECRET_0, int, call_on_own_stack, (int number)) {
  return add(number);
}

static int (*volatile pointers[])(int) = {call, call_inside, call_getpid};

#define MEASURE(row, setup, function)                                          \
  do {                                                                         \
    struct span span = {0};                                                    \
    int sum = 0;                                                               \
    begin(&span);                                                              \
    for (int left = rounds; left; left--)                                      \
      sum = function(sum);                                                     \
    end(&span);                                                                \
    if (sum != 3 * rounds)                                                     \
      errx(1, "the sum of %s is wrong", #function);                            \
    report(row, setup, rounds, span);                                          \
  } while (0)

#define MEASURE_ROW(row, plain, gated, system)                                 \
  MEASURE(row, "plain", plain);                                                \
  MEASURE(row, "erim", gated);                                                 \
  MEASURE(row, "getpid", system)

int main(int argc, char **argv) {
  int rounds = argc == 2 ? atoi(argv[1]) : 0;
  if (rounds <= 0)
    errx(2, "usage: calls ROUNDS");
  if (erim_create(ERIM_SECRET_0))
    errx(1, "%s", erim_error());
  call_on_own_stack(0);
  MEASURE_ROW("inlined", add, add_inside, add_after_getpid);
  MEASURE_ROW("direct", call, call_inside, call_getpid);
  MEASURE_ROW("indirect", pointers[0], pointers[1], pointers[2]);
  MEASURE_ROW("private-stack", call, call_on_own_stack, call_getpid);
}
