// SPDX-License-Identifier: MIT
// Protection keys as programs know them.
#include "endings.h"

#include <sys/uio.h>

enum { KERNEL_KEYS = 8, SWITCHES = 100, READ_WRITE = PROT_READ | PROT_WRITE };

static int key_of(void *page) {
  FILE *maps = fopen("/proc/self/smaps", "r");
  unsigned long start, end;
  bool inside = false;
  int key;
  for (char line[PAGE]; maps && fgets(line, sizeof line, maps);) {
    if (sscanf(line, "%lx-%lx ", &start, &end) == 2)
      inside = start <= (uintptr_t)page && (uintptr_t)page < end;
    else if (inside && sscanf(line, "ProtectionKey: %d", &key) == 1) {
      fclose(maps);
      return key;
    }
  }
  errx(EXIT_FAILURE, "/proc/self/smaps has no key for %p", page);
}

static int put_new_key_on(void *page) {
  int key = MUST(pkey_alloc(0, 0));
  MUST(pkey_mprotect(page, PAGE, READ_WRITE, key));
  return key;
}

static void allocate(void) {
  for (int key; (key = pkey_alloc(0, 0)) >= 0;)
    printf("%d ", key);
  puts(strerrorname_np(errno));
}

static void default_key(void) {
  uint32_t *page = present_page();
  printf("new=%d ", key_of(page));
  put_new_key_on(page);
  printf("changed=%d ", key_of(page));
  MUST(pkey_mprotect(page, PAGE, READ_WRITE, 0));
  printf("key0=%d\n", key_of(page));
  attempt(load, page);
}

static void kernel_keys(void) {
  // A key that is not allocated would be refused by any kernel.
  while (pkey_alloc(0, 0) >= 0)
    continue;
  for (int key = 1; key < KERNEL_KEYS; key++) {
    printf("%d: %s", key,
           outcome(pkey_mprotect(present_page(), PAGE, READ_WRITE, key)));
    printf(" %s\n", outcome(pkey_free(key)));
  }
}

// Linux lets a program free the default key, and then hands it out again.
static void free_key_0(void) {
  MUST(pkey_free(0));
  int key = MUST(pkey_alloc(0, 0));
  printf("key=%d rights_to_0=%d\n", key, pkey_get(0));
}

static const int RIGHTS[] = {0, PKEY_DISABLE_WRITE, PKEY_DISABLE_ACCESS};

static void direct_access(void) {
  uint32_t *page = present_page();
  int key = put_new_key_on(page);
  for (size_t i = 0; i < COUNT(RIGHTS); i++) {
    MUST(pkey_set(key, RIGHTS[i]));
    attempt(load, page);
    attempt(store, page);
  }
}

static void copy_routines(void) {
  uint32_t *page = present_page();
  int key = put_new_key_on(page), ends[2];
  MUST(pipe(ends));
  MUST(write(ends[1], "some words to read", 4 * sizeof *page));
  for (size_t i = 0; i < COUNT(RIGHTS); i++) {
    MUST(pkey_set(key, RIGHTS[i]));
    printf("from=%s ", outcome(write(ends[1], page, sizeof *page)));
    printf("to=%s\n", outcome(read(ends[0], page, sizeof *page)));
  }
}

// vmsplice pins the page with get_user_pages, and copies nothing.
static void pinning(void) {
  struct iovec word = {present_page(), sizeof(uint32_t)};
  int key = put_new_key_on(word.iov_base), ends[2];
  MUST(pipe(ends));
  for (size_t i = 0; i < COUNT(RIGHTS); i++) {
    MUST(pkey_set(key, RIGHTS[i]));
    puts(outcome(vmsplice(ends[1], &word, 1, 0)));
  }
}

static void execute_only(void) {
  const unsigned char return_42[] = {0xb8, 42, 0, 0, 0, 0xc3};
  void *page = memcpy(untouched_page(), return_42, sizeof return_42);
  MUST(mprotect(page, PAGE, PROT_EXEC));
  printf("key=%d returned=%d\n", key_of(page), ((int (*)(void))page)());
  attempt(load, page);
}

// Both processes are on CPU 0, so each turn takes two context switches.
static int turns_with_pkru(uint32_t pkru, int from, int to) {
  int kept = 0;
  for (char token = 0; token < SWITCHES; token++) {
    MUST(write(to, &token, 1));
    MUST(read(from, &token, 1));
    kept += read_pkru() == pkru;
  }
  return kept;
}

static void fork_and_switch(void) {
  uint32_t pkru = distinctive_pkru();
  int down[2], up[2];
  MUST(pipe(down));
  MUST(pipe(up));
  printf("after_system_calls=%d\n", read_pkru() == pkru);

  pid_t child = MUST(fork());
  if (child == 0) {
    bool inherited = read_pkru() == pkru;
    int kept = turns_with_pkru(distinctive_pkru(), down[0], up[1]);
    printf("inherited=%d child=%d\n", inherited, kept);
    exit(EXIT_SUCCESS);
  }
  int kept = turns_with_pkru(pkru, up[0], down[1]);
  wait_for(child);
  printf("parent=%d\n", kept);
}

static volatile uint32_t handler_pkru;

static void note_pkru(int, siginfo_t *, void *) { handler_pkru = read_pkru(); }

static void signals(void) {
  uint32_t initial = read_pkru(), pkru = distinctive_pkru();
  handle(SIGUSR1, note_pkru);
  raise(SIGUSR1);
  printf("default_in_handler=%d restored=%d\n", handler_pkru == initial,
         read_pkru() == pkru);
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"allocate", allocate},
      {"default", default_key},
      {"kernel-keys", kernel_keys},
      {"free-0", free_key_0},
      {"access", direct_access},
      {"copy", copy_routines},
      {"pin", pinning},
      {"execute-only", execute_only},
      {"switch", fork_and_switch},
      {"signal", signals},
  };
  return run_named(probes, COUNT(probes), argc, argv);
}
