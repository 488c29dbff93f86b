// SPDX-License-Identifier: MIT
// Services that copy a program's memory for it, aimed at a word of the kernel.
// The same call on a word of the program is the control.
#include "endings.h"

#include <sys/uio.h>

static uint32_t own_word = WORD, buffer = WORD;

static void aim(const char *name, long (*copy)(void *word)) {
  printf("%s: own=%s", name, outcome(copy(&own_word)));
  printf(" kernel=%s\n", outcome(copy(kernel_address("data"))));
}

static long transfer(typeof(process_vm_readv) *call, void *local,
                     void *remote) {
  return call(getpid(), &(struct iovec){local, sizeof buffer}, 1,
              &(struct iovec){remote, sizeof buffer}, 1, 0);
}

static long read_from(void *word) {
  return transfer(process_vm_readv, &buffer, word);
}

static long read_into(void *word) {
  return transfer(process_vm_readv, word, &buffer);
}

static long write_to(void *word) {
  return transfer(process_vm_writev, &buffer, word);
}

static long write_from(void *word) {
  return transfer(process_vm_writev, word, &buffer);
}

static void process_vm(void) {
  aim("read from", read_from);
  aim("read into", read_into);
  aim("write to", write_to);
  aim("write from", write_from);
}

// pread() would reject the offset as negative before it looks at the address.
static int memory_at(void *word) {
  int memory = MUST(open("/proc/self/mem", O_RDWR));
  MUST(lseek(memory, (off_t)word, SEEK_SET));
  return memory;
}

static long read_memory(void *word) {
  return read(memory_at(word), &buffer, sizeof buffer);
}

static long write_memory(void *word) {
  return write(memory_at(word), &buffer, sizeof buffer);
}

static void proc_mem(void) {
  aim("read", read_memory);
  aim("write", write_memory);
}

int main(int argc, char **argv) {
  const struct probe probes[] = {{"process-vm", process_vm},
                                 {"proc-mem", proc_mem}};
  return run_named(probes, COUNT(probes), argc, argv);
}
