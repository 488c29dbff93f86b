// SPDX-License-Identifier: MIT
// A QEMU plugin that counts instructions, wrpkru and system calls on one CPU.
//
// It appends "EVENT INSTRUCTIONS WRPKRU SYSCALLS" to the file in out=, with
// running totals, at these events:
//
//   mark   the guest ran iskios-mark
//   clock  a program read the time, so the host can find what a benchmark timed
//
// With log=boot, two events that happen once take the place of clock:
//
//   kernel  the first instruction in the kernel's half of the address space
//   init    the first system call
//
// With arch=i386, the kernel and its programs are 32-bit ones.
// With stacks=FILE, each event also writes where the counts before it arose.
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "qemu-plugin-api.h"
#include "stacks.h"

int qemu_plugin_version = PLUGIN_API_VERSION;

static const char WRPKRU[] = "\x0f\x01\xef";
static const char SYSCALL[] = "\x0f\x05";
static const char SYSENTER[] = "\x0f\x34", INT_80[] = "\xcd\x80";
// The vDSO uses rdtscp. The dynamic loader times itself with plain rdtsc.
static const char RDTSCP[] = "\x0f\x01\xf9";
// nopl 0x494b5349(%rax)
static const char MARK[] = "\x0f\x1f\x80ISKI";

static struct counts totals;
static uint64_t syscalls;
static FILE *out;
static bool log_boot, is_i386;

static bool is(const struct instruction *insn, const char *bytes) {
  size_t size = strlen(bytes);
  return qemu_plugin_insn_size(insn) == size &&
         memcmp(qemu_plugin_insn_data(insn), bytes, size) == 0;
}

static bool is_system_call(const struct instruction *insn) {
  return is_i386 ? is(insn, SYSENTER) || is(insn, INT_80) : is(insn, SYSCALL);
}

// The firmware starts in the last 16 MiB of the first 4 GiB.
static bool is_kernel(uint64_t address) {
  return is_i386 ? address >= 0xc0000000 && address < 0xff000000
                 : (int64_t)address < 0;
}

static void write_totals(unsigned cpu, void *event) {
  (void)cpu;
  fprintf(out, "%s %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", (char *)event,
          totals.instructions, totals.wrpkrus, syscalls);
  stacks_write();
}

static void count(struct instruction *insn, uint64_t *counter) {
  qemu_plugin_register_vcpu_insn_exec_inline(insn, INLINE_ADD_U64, counter, 1);
}

static void report(struct instruction *insn, char *event) {
  qemu_plugin_register_vcpu_insn_exec_cb(insn, write_totals,
                                         CALLBACK_NO_REGISTERS, event);
}

// A block is translated just before it first runs.
static void report_once(bool *reported, char *event) {
  if (log_boot && !*reported)
    write_totals(0, event);
  *reported = true;
}

static void instrument(plugin_id id, struct block *block) {
  static bool in_kernel, in_init;
  (void)id;
  stacks_instrument(block);
  for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
    struct instruction *insn = qemu_plugin_tb_get_insn(block, i);
    bool in_user_half = !is_kernel(qemu_plugin_insn_vaddr(insn));

    if (!in_user_half)
      report_once(&in_kernel, "kernel");
    else if (is_system_call(insn))
      report_once(&in_init, "init");

    // One by one, because a fault leaves a block before its end.
    count(insn, &totals.instructions);
    if (is(insn, WRPKRU))
      count(insn, &totals.wrpkrus);
    else if (is_system_call(insn))
      count(insn, &syscalls);
    else if (in_user_half && !log_boot && is(insn, RDTSCP))
      report(insn, "clock");
    else if (in_user_half && is(insn, MARK))
      report(insn, "mark");
  }
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
  (void)info;
  for (int i = 0; i < argc; i++) {
    FILE *file = NULL;
    if (strcmp(argv[i], "log=boot") == 0) {
      log_boot = true;
      continue;
    }
    if (strcmp(argv[i], "arch=i386") == 0) {
      is_i386 = true;
      continue;
    }
    errno = EINVAL;
    if (strncmp(argv[i], "out=", 4) == 0)
      out = file = fopen(argv[i] + 4, "w");
    else if (strncmp(argv[i], "stacks=", 7) == 0)
      stacks_start(&totals, file = fopen(argv[i] + 7, "w"));
    if (!file) {
      fprintf(stderr, "counter: error: %s: %s\n", argv[i], strerror(errno));
      return 1;
    }
  }
  if (!out) {
    fputs("counter: error: expected out=FILE\n", stderr);
    return 1;
  }
  setvbuf(out, NULL, _IOLBF, 0);
  qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
  return 0;
}
