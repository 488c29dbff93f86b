// Runs eBPF programs with what the JIT treats apart: a helper's call, a call
// of its own, and a load that faults.
#define _GNU_SOURCE
#include <err.h>
#include <linux/bpf.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// Newer than the C library's headers.
enum { MAP_TYPE_ARENA = 33, ADDR_SPACE_CAST = 1 };

#define MOV(dst, value) {BPF_ALU64 | BPF_MOV | BPF_K, dst, 0, 0, value}
#define ADD(dst, value) {BPF_ALU64 | BPF_ADD | BPF_K, dst, 0, 0, value}
#define CALL(kind, target) {BPF_JMP | BPF_CALL, 0, kind, 0, target}
#define EXIT {BPF_JMP | BPF_EXIT, 0, 0, 0, 0}
#define EXPECT(result, code)                                                   \
  expect(#code, result, code, sizeof(code) / sizeof(*code))

static int bpf(int command, union bpf_attr *attributes, const char *what) {
  int result = syscall(SYS_bpf, command, attributes, sizeof(*attributes));
  if (result < 0)
    err(1, "%s: command %d", what, command);
  return result;
}

// Returns whether it was compiled.
static int expect(const char *name, uint32_t result,
                  const struct bpf_insn *code, uint32_t count) {
  static char packet[64];
  static union bpf_attr load, ask, run;
  struct bpf_prog_info info = {0};

  load.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
  load.insns = (uintptr_t)code;
  load.insn_cnt = count;
  load.license = (uintptr_t)"GPL";
  ask.info.bpf_fd = run.test.prog_fd = bpf(BPF_PROG_LOAD, &load, name);
  ask.info.info = (uintptr_t)&info;
  ask.info.info_len = sizeof(info);
  bpf(BPF_OBJ_GET_INFO_BY_FD, &ask, name);
  run.test.data_in = (uintptr_t)packet;
  run.test.data_size_in = sizeof(packet);
  run.test.data_size_out = 0;
  bpf(BPF_PROG_TEST_RUN, &run, name);
  if (run.test.retval != result)
    errx(1, "%s gave %u", name, run.test.retval);
  close(run.test.prog_fd);
  return info.jited_prog_len != 0;
}

static int make_arena(void) {
  static union bpf_attr map = {.map_type = MAP_TYPE_ARENA,
                               .max_entries = 1,
                               .map_flags = BPF_F_MMAPABLE};
  int fd = bpf(BPF_MAP_CREATE, &map, "the arena");
  if (mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0) == MAP_FAILED)
    err(1, "mapping the arena");
  return fd;
}

// Exits with 0 if the program was compiled, and with 3 if it was interpreted.
static int run_wrpkru_constant(void) {
  const struct bpf_insn constant[] = {MOV(0, 0xef010f), EXIT};
  return EXPECT(0xef010f, constant) ? 0 : 3;
}

// The kernel copies such code in pieces. Each program puts other bytes at the
// seams.
static int run_large_programs(void) {
  enum { CALLS = 400, SHIFTS = 64 };
  static struct bpf_insn code[SHIFTS + CALLS + 2];

  for (int shift = 0; shift < SHIFTS; shift++) {
    int count = 0;
    while (count < shift)
      code[count++] = (struct bpf_insn)MOV(0, 1);
    while (count < shift + CALLS)
      code[count++] = (struct bpf_insn)CALL(0, BPF_FUNC_get_prandom_u32);
    code[count++] = (struct bpf_insn)MOV(0, shift);
    code[count++] = (struct bpf_insn)EXIT;
    if (!expect("a large program", shift, code, count))
      return 1;
  }
  return 0;
}

int main(int argc, char **argv) {
  if (argc == 2 && !strcmp(argv[1], "large"))
    return run_large_programs();
  if (argc == 2 && !strcmp(argv[1], "wrpkru-constant"))
    return run_wrpkru_constant();

  const struct bpf_insn calls[] = {
      CALL(BPF_PSEUDO_CALL, 2),       ADD(0, 2),  EXIT,
      CALL(0, BPF_FUNC_ktime_get_ns), MOV(0, 40), EXIT,
  };

  // A load from a page that the arena does not have gives zero.
  const struct bpf_insn faults[] = {
      {BPF_LD | BPF_DW | BPF_IMM, 1, BPF_PSEUDO_MAP_FD, 0, make_arena()},
      {0, 0, 0, 0, 0},
      MOV(2, 0x5000),
      {BPF_ALU64 | BPF_MOV | BPF_X, 2, 2, ADDR_SPACE_CAST, 1},
      {BPF_LDX | BPF_MEM | BPF_W, 0, 2, 0, 0},
      ADD(0, 7),
      EXIT,
  };
  return !EXPECT(42, calls) || !EXPECT(7, faults);
}
