// SPDX-License-Identifier: MIT
// The rare ways into and out of the kernel. Each must bring PKRU back as it
// was.
#include "probe.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

enum {
  TRAP_FLAG = 0x100,
  // Bit 2 names the LDT, and this program has none.
  BAD_SELECTOR = 0x7,
  ROUND_TRIPS = 100,
  NMIS_IN_ENTRY_CODE = 100,
};

static void report_pkru(uint32_t pkru) {
  printf("pkru_kept=%d\n", read_pkru() == pkru);
}

// The kernel's entry code uses %rdx for wrpkru and %r10 for return addresses.
static bool system_call_keeps_registers(void) {
  register long r10 __asm__("r10") = WORD;
  long rax = SYS_getppid, rdx = WORD;
  __asm__ volatile("syscall"
                   : "+a"(rax), "+d"(rdx), "+r"(r10)
                   :
                   : "rcx", "r11", "memory");
  return rax > 0 && rdx == WORD && r10 == WORD;
}

static bool trap_keeps_registers(void) {
  register long r10 __asm__("r10") = WORD;
  long rax = WORD, rcx = WORD, rdx = WORD;
  __asm__ volatile("int3" : "+a"(rax), "+c"(rcx), "+d"(rdx), "+r"(r10));
  return rax == WORD && rcx == WORD && rdx == WORD && r10 == WORD;
}

static volatile int traps;

static void count_trap(int, siginfo_t *, void *) { traps++; }

// Leaves the kernel by sysret and by iret.
static int damaged_round_trips(uint32_t pkru) {
  int damaged = 0;
  handle(SIGTRAP, count_trap);
  for (int i = 0; i < ROUND_TRIPS; i++)
    damaged += !system_call_keeps_registers() || read_pkru() != pkru;
  return damaged + (!trap_keeps_registers() || read_pkru() != pkru);
}

static void round_trips(void) {
  printf("damaged=%d\n", damaged_round_trips(distinctive_pkru()));
}

static void under_nmis(void) {
  uint32_t pkru = distinctive_pkru();
  int damaged = 0, in_entry_code = 0, in_user_mode = 0;
  ask("start-nmis");
  while (in_entry_code < NMIS_IN_ENTRY_CODE || !in_user_mode) {
    damaged += damaged_round_trips(pkru);
    if (sscanf(ask("count-nmis"), "in_entry_code=%d in_user_mode=%d",
               &in_entry_code, &in_user_mode) != 2)
      errx(EXIT_FAILURE, "the module did not count the NMIs");
  }
  printf("%s damaged=%d\n", ask("stop-nmis"), damaged);
}

static greg_t sound_frame[NGREG];
static void (*spoil)(greg_t *frame);

static void spoil_frame(int, siginfo_t *, void *context) {
  memcpy(sound_frame, registers(context), sizeof sound_frame);
  spoil(registers(context));
}

static void mend_frame(int, siginfo_t *, void *context) {
  fault.trap = registers(context)[REG_TRAPNO];
  memcpy(registers(context), sound_frame, sizeof sound_frame);
}

static void return_through(void (*spoiler)(greg_t *)) {
  uint32_t pkru = distinctive_pkru();
  spoil = spoiler;
  handle(SIGUSR1, spoil_frame);
  handle(SIGSEGV, mend_frame);
  raise(SIGUSR1);
  printf("SIGSEGV trap=%ld ", fault.trap);
  report_pkru(pkru);
}

// The word holds %cs, %gs, %fs and %ss, from the low end up.
static void set_selector(greg_t *frame, int index) {
  uint16_t bad = BAD_SELECTOR;
  memcpy((char *)&frame[REG_CSGSFS] + index * sizeof bad, &bad, sizeof bad);
}

static void spoil_cs(greg_t *frame) { set_selector(frame, 0); }

static void spoil_ss(greg_t *frame) { set_selector(frame, 3); }

static void spoil_rip(greg_t *frame) { frame[REG_RIP] = 1L << 62; }

static void bad_cs(void) { return_through(spoil_cs); }

static void bad_ss(void) { return_through(spoil_ss); }

static void bad_rip(void) { return_through(spoil_rip); }

static uint16_t stack_selector;

// "mov %ss" holds a debug trap back for one instruction: into the kernel.
static void system_call_after_mov_ss(long flags) {
  long rax = SYS_getppid;
  __asm__ volatile("lea -128(%%rsp), %%rsp\n" // Past the red zone.
                   "pushf; or %[flags], (%%rsp); popf\n"
                   "syscall\n"
                   "mov %[number], %%eax\n"
                   "mov %[selector], %%ss\n"
                   "syscall\n"
                   "pushf; andq %[no_trap], (%%rsp); popf\n"
                   "lea 128(%%rsp), %%rsp"
                   : "+a"(rax)
                   : [flags] "r"(flags), [number] "i"(SYS_getppid),
                     [selector] "m"(stack_selector), [no_trap] "i"(~TRAP_FLAG)
                   : "rcx", "r11", "memory");
  if (rax != getppid())
    errx(EXIT_FAILURE, "getppid returned %ld", rax);
}

static void single_step(void) {
  uint32_t pkru = distinctive_pkru();
  handle(SIGTRAP, count_trap);
  system_call_after_mov_ss(TRAP_FLAG);
  printf("steps=%d ", traps);
  report_pkru(pkru);
}

static int open_counter(struct perf_event_attr event) {
  event.size = sizeof event;
  return MUST(syscall(SYS_perf_event_open, &event, 0, -1, -1, 0));
}

static int set_breakpoint(int type, const volatile void *address, int length) {
  return open_counter((struct perf_event_attr){.type = PERF_TYPE_BREAKPOINT,
                                               .bp_type = type,
                                               .bp_addr = (uintptr_t)address,
                                               .bp_len = length});
}

static long hits(int counter) {
  long count;
  MUST(read(counter, &count, sizeof count));
  return count;
}

static void breakpoints(void) {
  static volatile uint32_t word;
  uint32_t pkru = distinctive_pkru();
  bool (*volatile function)(void) = system_call_keeps_registers;

  int on_code = set_breakpoint(HW_BREAKPOINT_X, function, sizeof(long));
  function();
  printf("code=%ld ", hits(on_code));
  // Two would leave the scan too few registers, and it would step this program.
  // QEMU hangs under any kernel when a stepped instruction hits a watchpoint.
  MUST(close(on_code));

  int on_data = set_breakpoint(HW_BREAKPOINT_W, &word, sizeof word);
  word = WORD;
  printf("data=%ld ", hits(on_data));

  // This trap comes in ring 0, while a copy routine has the user's keys open.
  MUST(syscall(SYS_getcpu, &word, NULL, NULL));
  printf("with_kernel=%ld ", hits(on_data));
  report_pkru(pkru);
}

static void watched_mov_ss(void) {
  uint32_t pkru = distinctive_pkru();
  int watch = set_breakpoint(HW_BREAKPOINT_RW, &stack_selector, 2);
  system_call_after_mov_ss(0);
  printf("hits=%ld ", hits(watch));
  report_pkru(pkru);
}

// The fault handler counts only once a static key has patched its code.
static void count_page_faults(void) {
  volatile uint32_t *page = untouched_page();
  int faults = open_counter((struct perf_event_attr){
      .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS});
  *page = WORD;
  printf("faults=%ld\n", hits(faults));
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"round-trips", round_trips},
      {"nmis", under_nmis},
      {"bad-cs", bad_cs},
      {"bad-ss", bad_ss},
      {"bad-rip", bad_rip},
      {"single-step", single_step},
      {"breakpoints", breakpoints},
      {"watched-mov-ss", watched_mov_ss},
      {"count-faults", count_page_faults},
  };
  __asm__("mov %%ss, %0" : "=m"(stack_selector));
  return run_named(probes, COUNT(probes), argc, argv);
}
