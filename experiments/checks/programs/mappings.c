// SPDX-License-Identifier: MIT
// Makes the kernel change its own mappings, and has the module look at them.
#include "modules.h"

#include <pthread.h>

// Together, more stacks than the pool of shadow pages keeps when they are gone.
enum { PROCESSES = 40, THREADS = 280, THREAD_STACK = 16 * PAGE, SPLITS = 8 };

static int release[2];

static void *wait_for_release(void *unused) {
  char none;
  MUST(read(release[0], &none, 1));
  return unused;
}

static void split_large_pages(void) {
  int splits = 0;
  for (int i = 0; i < SPLITS; i++)
    splits += !strcmp(ask("split"), "split=1");
  if (!splits)
    errx(EXIT_FAILURE, "found no large page to split");
}

static void churn(void) {
  MUST(pipe(release));
  for (int i = 0; i < PROCESSES; i++) {
    if (MUST(fork()) == 0) {
      close(release[1]);
      wait_for_release(NULL);
      _exit(EXIT_SUCCESS);
    }
  }
  pthread_t threads[THREADS];
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, THREAD_STACK);
  for (int i = 0; i < THREADS; i++)
    if ((errno = pthread_create(&threads[i], &small, wait_for_release, NULL)))
      err(EXIT_FAILURE, "pthread_create");
  split_large_pages();
  printf("crowded: %s\n", ask("walk"));

  close(release[1]);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  for (int i = 0; i < PROCESSES; i++)
    wait_for(-1);
  printf("emptied: %s\n", ask("walk"));
}

static void unload(void) {
  load_module("iskios_bystander");
  void *code = published_address("iskios_bystander", "code");
  unsigned long alias = strtoul(ask("alias %p", code), NULL, 0);
  printf("loaded: %s\n", ask("key %#lx", alias));
  unload_module("iskios_bystander");
  printf("unloaded: %s\n", ask("key %#lx", alias));
  puts(ask("read %#lx", alias));
}

int main(int argc, char **argv) {
  const struct probe probes[] = {{"churn", churn}, {"unload", unload}};
  return run_named(probes, COUNT(probes), argc, argv);
}
