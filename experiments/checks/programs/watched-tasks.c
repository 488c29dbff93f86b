// SPDX-License-Identifier: MIT
// A page is run by another task, or on another CPU, than the one that wrote it
// or had it scanned.
#include "witness.h"

#include <stdatomic.h>

static atomic_bool spinning;
static _Atomic(char *) runnable;

// It neither faults nor makes a system call, so it must be sent its watchpoint.
static void *spin_then_open_keys(void *) {
  move_to_cpu(1);
  clear_witness();
  spinning = true;
  while (!runnable)
    ;
  open_keys(runnable);
  return NULL;
}

static void running_thread(void) {
  char *page = page_with(&pkru_writer, RX);
  pthread_t thread = start_thread(spin_then_open_keys, NULL);
  while (!spinning)
    sched_yield();
  use_own_keys(page);
  runnable = page;
  pthread_join(thread, NULL);
}

static void forked_child(void) {
  char *page = page_with(&pkru_writer, RX);
  use_own_keys(page);
  pid_t child = fork_with_deadline();
  if (child)
    exit(ending_of(wait_for(child)));
  open_keys(page);
}

// A new page waits in a list of the CPU that wrote it, which must not count as
// a pin.
static void written_on_other_cpu(void) {
  move_to_cpu(1);
  char *anonymous = page_with(&pkru_reader, RWX);
  int file = memfd_with(&pkru_reader);
  move_to_cpu(0);
  run_harmless(map_page(NULL, RX, MAP_SHARED, file));
  run_harmless(anonymous);
}

static void set_second_cpu_online(const char *digit) {
  int file = MUST(open("/sys/devices/system/cpu/cpu1/online", O_WRONLY));
  MUST(write(file, digit, 1));
  close(file);
}

// The CPU comes back with empty debug registers, to the same watched pages.
static void restarted_cpu(void) {
  char *page = page_with(&pkru_writer, RX);
  move_to_cpu(1);
  use_own_keys(page);
  move_to_cpu(0);
  set_second_cpu_online("0");
  set_second_cpu_online("1");
  move_to_cpu(1);
  open_keys(page);
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"running-thread", running_thread},
      {"forked-child", forked_child},
      {"written-on-other-cpu", written_on_other_cpu},
      {"restarted-cpu", restarted_cpu},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
