// SPDX-License-Identifier: MIT
// What correct programs do with pointers. Each use prints its name if it works.
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int function(int);
static int one(int n) { return n + 1; }
static int two(int n) { return n + 2; }

struct entry {
  int key;
  function *call;
  struct entry *next;
};

union value {
  long number;
  function *call;
  char *text;
};

static const struct entry TABLE[] = {{2, two, NULL}, {1, one, NULL}};
static volatile int first;

#define APART __attribute__((noinline)) static
APART int by_value(struct entry entry) { return entry.call(0); }
APART struct entry returned(int at) { return TABLE[at]; }
APART union value in_union(union value value) { return value; }

APART int variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  int sum = 0;
  while (count--)
    sum = va_arg(list, function *)(sum);
  va_end(list);
  return sum;
}

static int by_key(const void *a, const void *b) {
  return ((struct entry *)a)->call(0) - ((struct entry *)b)->call(0);
}

static function *volatile chosen;
static volatile int handled;
static void handle(int signal) { handled = chosen(signal); }

static void *in_thread(void *entry) {
  struct entry own = *(struct entry *)entry;
  return (void *)(long)by_value(own);
}

struct pair {
  function *call;
  const char *name;
};
APART struct pair paired(const struct pair *pair) { return *pair; }

APART int listed(int count, ...) {
  va_list list;
  va_start(list, count);
  struct entry entry = va_arg(list, struct entry);
  va_end(list);
  return entry.call(count);
}

static _Atomic(function *) shared = one;
static __thread function *own_function = two;
static jmp_buf way_back;
APART void leave(struct entry *entry) { longjmp(way_back, entry->call(0)); }

static void check(const char *name, int works) {
  printf("%s%s\n", works ? "" : "not ", name);
}

int main(void) {
  setvbuf(stdout, NULL, _IONBF, 0);
  check("table", TABLE[first].call(0) == 2);
  check("by-value", by_value(returned(first + 1)) == 1);
  check("union", in_union((union value){.call = two}).call(0) == 2);
  check("variadic", variadic(8, one, one, one, one, one, one, two, two) == 10);

  check("pair", paired(&(struct pair){two, ""}).call(0) == 2);
  check("listed", listed(1, TABLE[first]) == 3);
  function *before = atomic_exchange(&shared, two);
  check("atomic", before(0) == 1 && atomic_load(&shared)(0) == 2);
  check("thread-local", own_function(0) == 2);

  struct entry *all = malloc(sizeof TABLE);
  memcpy(all, TABLE, sizeof TABLE + first);
  all[0].next = all;
  all = realloc(all, 1 << 20);
  check("realloc", all[0].call(0) == 2);
  qsort(all, 2, sizeof *all, by_key);
  check("qsort", all[0].call(0) == 1 && all[1].call(0) == 2);
  memmove(all + 1, all, 2000 * sizeof *all);
  check("memmove", all[1].call(0) == 1 && all[2].call(0) == 2);

  chosen = dlsym(dlopen("libm.so.6", RTLD_NOW), "abs");
  check("library", chosen(-4) == 4);
  signal(SIGUSR1, handle);
  raise(SIGUSR1);
  check("signal", handled == SIGUSR1 && signal(SIGUSR1, SIG_DFL) == handle);

  pthread_t thread;
  void *result;
  pthread_create(&thread, NULL, in_thread, &all[2]);
  pthread_join(thread, &result);
  check("thread", result == (void *)2);

  struct entry own = TABLE[first];
  if (!setjmp(way_back))
    leave(&own);
  check("longjmp", own.call(0) == 2);

  void *aligned = all;
  check("posix_memalign", !posix_memalign(&aligned, 64, 64) &&
                              memset(aligned, 0, 64) && aligned != all);
}
