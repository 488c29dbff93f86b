// SPDX-License-Identifier: MIT
// Runs the no-op that the emulator's counter records as a boundary.
int main(void) {
  __asm__ volatile(".byte 0x0f, 0x1f, 0x80; .ascii \"ISKI\"");
  return 0;
}
