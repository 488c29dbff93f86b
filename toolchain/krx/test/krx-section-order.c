// Functions that name their section stand in an order that follows the seed.
//
// DEFINE: %{cc} = clang -O2 -S -o - -fplugin=%plugin %s
// RUN: %{cc} -mllvm=-krx-seed=1 | grep '^[a-h]:' > %t.1
// RUN: %{cc} -mllvm=-krx-seed=2 | grep '^[a-h]:' > %t.2
// RUN: count 8 < %t.1
// RUN: not diff %t.1 %t.2

#define PLACED(Name)                                                           \
  __attribute__((section(".init.text"))) void Name(void) {}

PLACED(a)
PLACED(b)
PLACED(c)
PLACED(d)
PLACED(e)
PLACED(f)
PLACED(g)
PLACED(h)
