/*
 * Linux's protection_keys stops at its first look at PKRU if keys 0-7 are shut.
 * This runs each of its tests in a process of its own, blind to those keys.
 */
static unsigned int kernel_bits;

#define main run_every_test
#include "protection_keys.c"
#undef main

#include <sys/prctl.h>

/* malloc_pkey() gives another kind of memory each time. */
#define ROUNDS 6

static void run_test(void) {
  for (; iteration_nr <= ROUNDS; iteration_nr++) {
    int key = alloc_random_pkey();
    int *memory = malloc_pkey(PAGE_SIZE, PROT_READ | PROT_WRITE, key);

    pkey_tests[test_nr](memory, key);
    free_pkey_malloc(memory);
    sys_pkey_free(key);
    close_test_fds();
  }
}

/* One test goes on in a grandchild. */
static bool all_descendants_succeed(void) {
  bool succeeded = true;
  int status;

  while (wait(&status) > 0)
    succeeded &= !status;
  return succeeded;
}

int main(void) {
  if (!is_pkeys_supported())
    return KSFT_SKIP;
  if ((__read_pkey_reg() & 0xffff) == 0xffff)
    kernel_bits = 0xffff;
  setup_handlers();
  pkey_setup_shadow();
  setup_hugetlbfs();
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  for (test_nr = 0; test_nr < ARRAY_SIZE(pkey_tests); test_nr++) {
    pid_t child;

    fflush(stdout);
    child = fork();
    if (!child) {
      run_test();
      exit(0);
    }
    bool passed = child > 0 && all_descendants_succeed();
    /* A failed assertion leaves its line open. */
    putchar('\n');
    ksft_test_result(passed, "pkey_tests[%d]\n", test_nr);
  }
  return ksft_get_fail_cnt() ? KSFT_FAIL : KSFT_PASS;
}
