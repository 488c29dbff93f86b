// SPDX-License-Identifier: MIT
// Runs pages that something else could write at the same moment.
#include "code.h"

SNIPPET(return_1, "mov $1, %eax; ret");
SNIPPET(return_2, "mov $2, %eax; ret");

static const struct snippet *const VERSIONS[] = {&return_1, &return_2};

static char *shared(int rights, int file) {
  return map_page(NULL, rights, MAP_SHARED, file);
}

static void call(volatile uint32_t *page) {
  printf("returned %d\n", ((int (*)(void))page)());
}

static void run(const char *when, void *page) {
  printf("%s: ", when);
  attempt(call, page);
}

static void pin(void *written, void *code) {
  run("before", code);
  ask("pin %p", written);
  run("pinned", code);
  ask("unpin");
  run("unpinned", code);
}

static void pin_anonymous(void) {
  void *page = page_with(&return_1, RWX);
  pin(page, page);
}

static void pin_shared(void) {
  int file = memfd_with(&return_1);
  pin(shared(RW, file), shared(RX, file));
}

static void run_and_change(void *written, void *code) {
  put(written, &return_1);
  run("first", code);
  put(written, &return_2);
  run("changed", code);
}

static void pin_private(void) {
  int file = memfd_with(&return_1);
  char *written = shared(RW, file);
  ask("pin %p", written);
  run_and_change(written, map_page(NULL, RX, MAP_PRIVATE, file));
  ask("unpin");
}

// The offset picks one of the module's two ways to map its page.
static void run_driver_page(int sharing) {
  int device = MUST(open("/dev/iskios-probe", O_RDWR));
  for (off_t offset = 0; offset <= PAGE; offset += PAGE) {
    void *written =
        (void *)MUST(mmap(NULL, PAGE, RW, MAP_SHARED, device, offset));
    void *code = (void *)MUST(mmap(NULL, PAGE, RX, sharing, device, offset));
    run_and_change(written, code);
  }
}

static void driver_shared(void) { run_driver_page(MAP_SHARED); }

static void driver_private(void) { run_driver_page(MAP_PRIVATE); }

// Stops after each write, and keeps its mapping.
static pid_t start_writer(int file) {
  pid_t child = MUST(fork());
  if (child)
    return child;
  void *page = shared(RW, file);
  for (size_t version = 0; version < COUNT(VERSIONS); version++) {
    put(page, VERSIONS[version]);
    raise(SIGSTOP);
  }
  _exit(EXIT_SUCCESS);
}

// One page each: RWX, mapped twice here, and written by another process.
static void walk(void) {
  int twice = memfd_with(&return_1), foreign = memfd_with(&return_1);
  pid_t writer = start_writer(foreign);
  void *written[] = {page_with(&return_1, RWX), shared(RW, twice)};
  void *code[] = {written[0], shared(RX, twice), shared(RX, foreign)};

  for (size_t version = 0; version < COUNT(VERSIONS); version++) {
    if (version)
      MUST(kill(writer, SIGCONT));
    MUST(waitpid(writer, NULL, WUNTRACED));
    for (size_t i = 0; i < COUNT(written); i++)
      put(written[i], VERSIONS[version]);
    if (version)
      printf("rewritten: %s\n", ask("walk-programs"));
    for (size_t i = 0; i < COUNT(code); i++)
      call(code[i]);
    printf("run: %s\n", ask("walk-programs"));
  }
  MUST(kill(writer, SIGCONT));
  wait_for(writer);
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"pin-anonymous", pin_anonymous},   {"pin-shared", pin_shared},
      {"pin-private", pin_private},       {"driver-shared", driver_shared},
      {"driver-private", driver_private}, {"walk", walk}};
  return run_named(probes, COUNT(probes), argc, argv);
}
