// SPDX-License-Identifier: MIT
// A debugger competes with the scan for the debug registers and the trap flag.
#include "tracee.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

enum { DR_STATUS = 6, DR_CONTROL = 7, DR_WRITE_OF_4_BYTES = 0xd };

// The four of pkru_writer. The kernel wants a watchpoint on the second too.
static const int instruction_offsets[DEBUG_REGISTERS] = {0, 3, 6, 8};

static char *watched, *stepped;
static volatile uint32_t word;

// The second wrpkru has no breakpoint of the debugger's, whose trap would do
// the kernel's work.
static void lay_out_two_writers(void) {
  watched = blank_pages(1);
  put_writers(watched, 2);
  use_own_keys(protect(watched, RX));
}

static void print_hits(const long *hits, int count) {
  for (int i = 0; i < count; i++)
    printf("%s%ld", i ? "," : "hits=", hits[i]);
  putchar('\n');
}

static size_t debug_register(int number) {
  return USER_OFFSET(u_debugreg) + number * sizeof(long);
}

static void set_register(int number, const volatile void *address, long type) {
  size_t control = debug_register(DR_CONTROL);
  poke_user(debug_register(number), (uintptr_t)address);
  poke_user(control,
            peek_user(control) | 1L << 2 * number | type << (16 + 4 * number));
}

static void count_hits(int count) {
  long hits[DEBUG_REGISTERS] = {0};
  while (resume_tracee(PTRACE_CONT))
    for (int i = 0; i < count; i++)
      hits[i] += peek_user(debug_register(DR_STATUS)) >> i & 1;
  print_hits(hits, count);
  end_as_tracee();
}

static void run_with_breakpoints(void) {
  use_own_keys(watched);
  stop_for_debugger();
  use_own_keys(watched);
  open_keys(watched + SLOT);
}

static void all_registers(void) {
  lay_out_two_writers();
  start_tracee(run_with_breakpoints);
  for (int i = 0; i < DEBUG_REGISTERS; i++)
    set_register(i, watched + instruction_offsets[i], 0);
  count_hits(DEBUG_REGISTERS);
}

// QEMU hangs if a data breakpoint fires in a thread that is being stepped. So a
// full page first evicts glibc's sequences, and then only two need watching.
static void run_beside_breakpoints(void) {
  char *full = blank_pages(1);
  put_writers(full, DEBUG_REGISTERS);
  protect(full, RX);
  stop_for_debugger();
  use_own_keys(full);
  use_own_keys(watched);
  word = WORD;
  open_keys(watched + SLOT);
}

static void two_registers(void) {
  lay_out_two_writers();
  start_tracee(run_beside_breakpoints);
  set_register(0, watched + instruction_offsets[1], 0);
  set_register(1, &word, DR_WRITE_OF_4_BYTES);
  count_hits(2);
}

static void perf_breakpoints(void) {
  int counters[DEBUG_REGISTERS];
  long hits[DEBUG_REGISTERS];
  lay_out_two_writers();
  for (int i = 0; i < DEBUG_REGISTERS; i++) {
    struct perf_event_attr event = {.type = PERF_TYPE_BREAKPOINT,
                                    .size = sizeof event,
                                    .bp_type = HW_BREAKPOINT_X,
                                    .bp_addr = (uintptr_t)watched +
                                               instruction_offsets[i],
                                    .bp_len = sizeof(long)};
    counters[i] = MUST(syscall(SYS_perf_event_open, &event, 0, -1, -1, 0));
  }
  use_own_keys(watched);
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
