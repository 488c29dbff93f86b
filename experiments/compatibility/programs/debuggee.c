// Counts to three for a watchpoint, and then dumps core.
#include <stdlib.h>

volatile int counter;

__attribute__((noinline)) static void count(void) { counter++; }

int main(void) {
  for (int i = 0; i < 3; i++)
    count();
  abort();
}
