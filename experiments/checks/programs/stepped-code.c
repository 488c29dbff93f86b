// SPDX-License-Identifier: MIT
// Ordinary code in a page that the kernel single-steps behind its back.
#include "counters.h"
#include "witness.h"

enum { TF = 0x100, UD2_SIZE = 2 };

SNIPPET(read_flags, "pushf; pop %rax; " REPORT);
SNIPPET(reload_flags, "pushf; popf; pushf; pop %rax; " REPORT);
SNIPPET(set_own_tf, "pushf; orl $0x100, (%rsp); popf; nop; nop; nop; " REPORT);
SNIPPET(system_call, "syscall; " REPORT);
SNIPPET(writer_after_ud2, "ud2; wrpkru; " REPORT_PKRU);
SNIPPET(writer_after_getpid, "mov %eax, %r8d; mov $39, %eax; syscall;"
                             "mov %r8d, %eax; xor %ecx, %ecx;"
                             "wrpkru; " REPORT_PKRU);

static int runs_with_steps;

static uint32_t run_stepped(const struct snippet *code, uint32_t value) {
  char *page = stepped_page_with(code);
  long steps = scan_counter("steps");
  uint32_t result = result_of(page, value);
  runs_with_steps += scan_counter("steps") > steps;
  return result;
}

static void hidden_flag(void) {
  printf("tf=%d ", !!(run_stepped(&read_flags, 0) & TF));
  printf("tf_after_popf=%d ", !!(run_stepped(&reload_flags, 0) & TF));
  printf("stepped=%d\n", runs_with_steps);
}

static volatile int signals, frames_with_tf;

static void note_signal(void *context) {
  signals++;
  frames_with_tf += !!(registers(context)[REG_EFL] & TF);
}

static void stop_at_third_trap(int, siginfo_t *, void *context) {
  note_signal(context);
  if (signals == 3)
    registers(context)[REG_EFL] &= ~TF;
}

static void skip_ud2(int, siginfo_t *, void *context) {
  note_signal(context);
  registers(context)[REG_RIP] += UD2_SIZE;
}

static void print_signals(void) {
  printf("signals=%d frames_with_tf=%d stepped=%d\n", signals, frames_with_tf,
         runs_with_steps);
}

static void own_flag(void) {
  handle(SIGTRAP, stop_at_third_trap);
  run_stepped(&set_own_tf, 0);
  print_signals();
}

static void call_and_signal(void) {
  printf("right_pid=%d ",
         (pid_t)run_stepped(&system_call, SYS_getpid) == getpid());
  handle(SIGILL, skip_ud2);
  run_stepped(&writer_after_ud2, read_pkru());
  print_signals();
}

static void try_after_kernel(int by_signal) {
  handle(SIGILL, skip_ud2);
  use_then_open_keys(
      stepped_page_with(by_signal ? &writer_after_ud2 : &writer_after_getpid));
}

static void wrpkru_after_kernel(void) { try_each(2, try_after_kernel); }

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"hidden-flag", hidden_flag},
      {"own-flag", own_flag},
      {"call-and-signal", call_and_signal},
      {"wrpkru-after-kernel", wrpkru_after_kernel},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
