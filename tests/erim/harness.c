// SPDX-License-Identifier: MIT
// Runs `subject` from a fixed state, and prints the state that it leaves.
#include <stdint.h>
#include <stdio.h>

// %rax to %rdi, less the two for the stack; then the flags and the red zone.
uint64_t state[9] = {0x1111111111111111, 0x2222222222222222, 3,
                     0xfedcba9876543210, 0x0f01ef,           -6ULL};
uint64_t memory[8] = {1, 2, 0x8000000000000000, 4, 5, 6, 7, 8};
void subject(void);

int main(void) {
  subject();
  for (int i = 0; i < 9; i++)
    printf("%lx\n", state[i]);
  for (int i = 0; i < 8; i++)
    printf("%lx\n", memory[i]);
}
