// SPDX-License-Identifier: MIT
// A debugger competes with the scan for the debug registers and the trap flag.
#include "tracee.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

enum { WRPKRU_SIZE = 3, DR_STATUS = 6, DR_CONTROL = 7, DR_WRITE_OF_4 = 0xd };

static char *watched, *stepped;
static volatile uint32_t words[DEBUG_REGISTERS];

// The first breakpoint is where the kernel wants one too. The rest watch words.
static uintptr_t breakpoint_address(int number) {
  return number ? (uintptr_t)&words[number] : (uintptr_t)watched + WRPKRU_SIZE;
}

// The second wrpkru has no breakpoint of the debugger's, whose trap would do
// the kernel's work.
static void lay_out_two_writers(void) {
  watched = blank_pages(1);
  put_writers(watched, 2);
  protect(watched, RX);
}

static void hit_each_breakpoint(void) {
  use_own_keys(watched);
  for (int i = 1; i < DEBUG_REGISTERS; i++)
    words[i] = WORD;
}

static void print_hits(const long *hits, int count) {
  for (int i = 0; i < count; i++)
    printf("%s%ld", i ? "," : "hits=", hits[i]);
  putchar('\n');
}

static void run_with_breakpoints(void) {
  use_own_keys(watched);
  stop_for_debugger();
  hit_each_breakpoint();
  open_keys(watched + SLOT);
}

static size_t debug_register(int number) {
  return USER_OFFSET(u_debugreg) + number * sizeof(long);
}

static void hold_registers(int count) {
  long control = 0, hits[DEBUG_REGISTERS] = {0};
  lay_out_two_writers();
  start_tracee(run_with_breakpoints);
  for (int i = 0; i < count; i++) {
    poke_user(debug_register(i), breakpoint_address(i));
    control |= 1L << 2 * i | (long)(i ? DR_WRITE_OF_4 : 0) << (16 + 4 * i);
  }
  poke_user(debug_register(DR_CONTROL), control);

  while (resume_tracee(PTRACE_CONT))
    for (int i = 0; i < count; i++)
      hits[i] += peek_user(debug_register(DR_STATUS)) >> i & 1;
  print_hits(hits, count);
  end_as_tracee();
}

static void all_registers(void) { hold_registers(DEBUG_REGISTERS); }

static void two_registers(void) { hold_registers(2); }

static void perf_breakpoints(void) {
  int counters[DEBUG_REGISTERS];
  long hits[DEBUG_REGISTERS];
  lay_out_two_writers();
  use_own_keys(watched);
  for (int i = 0; i < DEBUG_REGISTERS; i++) {
    struct perf_event_attr event = {.type = PERF_TYPE_BREAKPOINT,
                                    .size = sizeof event,
                                    .bp_type =
                                        i ? HW_BREAKPOINT_W : HW_BREAKPOINT_X,
                                    .bp_addr = breakpoint_address(i),
                                    .bp_len = i ? sizeof *words : sizeof(long)};
    counters[i] = MUST(syscall(SYS_perf_event_open, &event, 0, -1, -1, 0));
  }
  hit_each_breakpoint();
  for (int i = 0; i < DEBUG_REGISTERS; i++)
    MUST(read(counters[i], &hits[i], sizeof *hits));
  print_hits(hits, DEBUG_REGISTERS);
  open_keys(watched + SLOT);
}

static void run_in_steps(void) {
  stop_for_debugger();
  use_own_keys(watched);
  use_own_keys(stepped);
  open_keys(stepped + PAGE / 2);
  stop_for_debugger();
}

static void step_with(int request) {
  int in_watched = 0, in_stepped = 0;
  watched = page_with(&pkru_writer, RX);
  stepped = stepped_page_with(&pkru_writer);
  start_tracee(run_in_steps);
  while (resume_tracee(request) == SIGTRAP) {
    uintptr_t ip = peek_user(USER_OFFSET(regs.rip));
    in_watched += ip - (uintptr_t)watched < SLOT;
    in_stepped += ip - (uintptr_t)stepped < SLOT;
  }
  printf("stops=%d,%d\n", in_watched, in_stepped);
  end_as_tracee();
}

static void single_step(void) { step_with(PTRACE_SINGLESTEP); }

static void block_step(void) { step_with(PTRACE_SINGLEBLOCK); }

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"all-registers", all_registers}, {"two-registers", two_registers},
      {"perf", perf_breakpoints},       {"single-step", single_step},
      {"block-step", block_step},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
