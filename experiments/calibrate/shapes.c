/*
 * The timed code, compiled once for each sequence. Every function adds one to
 * the count that it passes on, so a wrong return shows in the result.
 */
#include "shapes.h"

#define FUNCTION static __attribute__((noinline)) unsigned long
#define SHAPE(name) FUNCTION name(unsigned long turns, unsigned long seed)
/* Unrolled, a loop would have several call sites where the shape has one. */
#define REPEAT _Pragma("nounroll") while (turns--)

/* Opaque, so that the compiler neither drops a call nor makes it a jump. */
static inline unsigned long counted(unsigned long calls) {
  __asm__ volatile("" : "+r"(calls));
  return calls + 1;
}

FUNCTION end(unsigned long calls) { return counted(calls); }

#define CALLER(name, callee)                                                   \
  FUNCTION name(unsigned long calls) { return counted(callee(calls)); }

#define LOOP(name, expression)                                                 \
  SHAPE(name) {                                                                \
    unsigned long calls = 0;                                                   \
    REPEAT calls = (expression);                                               \
    return calls;                                                              \
  }

LOOP(leaf, end(calls))

FUNCTION four_calls(unsigned long calls) {
  return counted(end(end(end(end(calls)))));
}
LOOP(several, four_calls(calls))

// clang-format off
#define CHAIN_OF_8(p, last)                                                    \
  CALLER(p##7, last) CALLER(p##6, p##7) CALLER(p##5, p##6) CALLER(p##4, p##5)  \
  CALLER(p##3, p##4) CALLER(p##2, p##3) CALLER(p##1, p##2) CALLER(p##0, p##1)
CHAIN_OF_8(link_f, end) CHAIN_OF_8(link_e, link_f0) CHAIN_OF_8(link_d, link_e0)
CHAIN_OF_8(link_c, link_d0) CHAIN_OF_8(link_b, link_c0) CHAIN_OF_8(link_a, link_b0)

#define EIGHT(X, p) X(p##0) X(p##1) X(p##2) X(p##3) X(p##4) X(p##5) X(p##6) X(p##7)
#define EACH_CALLER(X)                                                         \
  EIGHT(X, caller_a) EIGHT(X, caller_b) EIGHT(X, caller_c) EIGHT(X, caller_d)  \
  EIGHT(X, caller_e) EIGHT(X, caller_f) EIGHT(X, caller_g) EIGHT(X, caller_h)
#define DEFINE(name) CALLER(name, end)
#define LIST(name) name,
EACH_CALLER(DEFINE)
    // clang-format on

    LOOP(chain, link_f0(calls)) LOOP(deep_chain, link_a0(calls))

        static unsigned long (*const all_callers[])(unsigned long) = {
            EACH_CALLER(LIST)};
LOOP(callers, all_callers[turns % 64](calls))

/* The top bits of Knuth's linear congruential generator. */
#define RANDOM_OF_64 ((seed = seed * 6364136223846793005 + 1) >> 58)
LOOP(random_callers, all_callers[RANDOM_OF_64](calls))

FUNCTION seldom_calls(unsigned long calls, unsigned long turn) {
  return counted(turn % 16 ? calls : end(calls));
}
LOOP(early_exit, seldom_calls(calls, turns))

/* These have different return addresses for one depth. */
LOOP(siblings, caller_a3(caller_a2(caller_a1(caller_a0(calls)))))

/* This has four for one slot, wherever the slot lies. */
LOOP(call_sites, caller_a0(caller_a0(caller_a0(caller_a0(calls)))))

FUNCTION tree(unsigned long calls, unsigned long depth) {
  return counted(depth ? tree(tree(calls, depth - 1), depth - 1) : calls);
}
LOOP(recursion, tree(calls, 4))

#define ENTRY(name) {#name, name}
const struct shape SHAPES[] = {
    ENTRY(leaf),       ENTRY(several),  ENTRY(chain),
    ENTRY(deep_chain), ENTRY(callers),  ENTRY(random_callers),
    ENTRY(early_exit), ENTRY(siblings), ENTRY(call_sites),
    ENTRY(recursion),  {0, 0},
};
