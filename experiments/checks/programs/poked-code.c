// SPDX-License-Identifier: MIT
// A debugger writes to code that has run, and that the program cannot write.
#include "tracee.h"

enum { INT3 = 0xcc };

static char *code;

static void poke_text(const void *word) {
  long value;
  memcpy(&value, word, sizeof value);
  MUST(ptrace(PTRACE_POKETEXT, tracee, code, value));
}

static void run_before_and_after(void) {
  run_harmless(code);
  stop_for_debugger();
  open_keys(code);
}

static void poke_wrpkru(void) {
  code = page_with(&pkru_reader, RX);
  start_tracee(run_before_and_after);
  poke_text(pkru_writer.bytes);
  resume_tracee(PTRACE_CONT);
  end_as_tracee();
}

static void run_twice(void) {
  run_harmless(code);
  stop_for_debugger();
  run_harmless(code);
}

static void breakpoint(void) {
  code = map_page(NULL, RX, MAP_PRIVATE, file_with(&pkru_reader));
  start_tracee(run_twice);
  char patched[sizeof(long)] = {INT3};
  poke_text(patched);
  if (resume_tracee(PTRACE_CONT) != SIGTRAP)
    errx(EXIT_FAILURE, "the breakpoint was not hit");
  printf("stopped at +%ld\n", peek_user(USER_OFFSET(regs.rip)) - (long)code);
  poke_text(pkru_reader.bytes);
  poke_user(USER_OFFSET(regs.rip), (uintptr_t)code);
  end_as_tracee();
}

static void through_proc_mem(void) {
  code = page_with(&pkru_reader, RX);
  run_harmless(code);
  write_code(MUST(open("/proc/self/mem", O_RDWR)), (off_t)code, &pkru_writer);
  open_keys(code);
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"wrpkru", poke_wrpkru},
      {"breakpoint", breakpoint},
      {"proc-mem", through_proc_mem},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
