// SPDX-License-Identifier: MIT
// Tries a domain from outside. Each line is "NAME RESULT".
#define _GNU_SOURCE
#include <erim.h>
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PAGE = 4096, THREADS = 8, CALLS = 200, WORD = 0x600dda7a };

#define KEEPER(domain, name)                                                   \
  ERIM_ENTRY(domain, int *, name, (void)) {                                    \
    int *word = erim_malloc(sizeof *word);                                     \
    *word = WORD;                                                              \
    return word;                                                               \
  }
KEEPER(ERIM_SECRET_0, keep_secret)
KEEPER(ERIM_READABLE_0, keep_readable)

ERIM_ENTRY(ERIM_SECRET_0, int, read_in_own, (int *word)) { return *word; }
ERIM_ENTRY(ERIM_SECRET_1, int, read_in_other, (int *word)) { return *word; }
ERIM_ENTRY(ERIM_SECRET_0, void *, own_stack, (void)) {
  return __builtin_frame_address(0);
}
ERIM_ENTRY(ERIM_SECRET_0, long, weigh,
           (long a, long b, long c, long d, long e, long f)) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f;
}
ERIM_ENTRY(ERIM_SECRET_0, bool, reuses_zeroed, (void)) {
  volatile char *first = erim_malloc(100);
  first[99] = 1;
  erim_free((void *)first);
  return erim_malloc(100) == first && !first[99] && !erim_malloc(-1);
}
ERIM_ENTRY(ERIM_SECRET_0, void, free_twice, (int *word)) {
  erim_free(word);
  erim_free(word);
}
// Leaves more in %rax than its result.
ERIM_ENTRY(ERIM_SECRET_0, char, narrow, (void)) {
  char result;
  __asm__("mov $-1, %%rax" : "=a"(result));
  return result;
}
long narrow_as_wide(void) __asm__("narrow");
// All threads are inside at once, and none may see another's value.
ERIM_ENTRY(ERIM_SECRET_0, bool, meet, (long own, int *inside)) {
  volatile long kept = own;
  __atomic_add_fetch(inside, 1, __ATOMIC_SEQ_CST);
  while (__atomic_load_n(inside, __ATOMIC_SEQ_CST) < THREADS)
    __builtin_ia32_pause();
  return kept == own;
}

static void on_fault(int signal, siginfo_t *info, void *context) {
  (void)context;
  _exit(signal == SIGILL ? 3 : info->si_code == SEGV_PKUERR ? 1 : 2);
}

static void try(const char *name, void (*action)(int *), int *target) {
  static const char *const RESULTS[] = {"works", "key", "fault", "trap"};
  static char stack[1 << 16];
  int status;
  fflush(stdout);
  if (!fork()) {
    struct sigaction handler = {.sa_sigaction = on_fault,
                                .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGSEGV, &handler, NULL);
    sigaction(SIGILL, &handler, NULL);
    action(target);
    _exit(0);
  }
  wait(&status);
  printf("%s %s\n", name,
         WIFEXITED(status) ? RESULTS[WEXITSTATUS(status)] : "killed");
}

static void load(int *word) { (void)*(volatile int *)word; }
static void store(int *word) { *(volatile int *)word = 0; }
static void load_in_own(int *word) { read_in_own(word); }
static void load_in_other(int *word) { read_in_other(word); }

static void store_inlined(int *word) {
  ERIM_ENTER(ERIM_SECRET_0);
  store(word);
  ERIM_LEAVE();
}

__asm__("way_out: " ERIM_WRITE_PKRU(ERIM_OUTSIDE) "ret\nway_out_end:");
extern const char way_out[], way_out_end[];

// With a value that opens keys 8-15.
static void load_after_jump_to_exit(int *word) {
  const char *at = way_out + erim_find(way_out, way_out_end - way_out, 0);
  int value = ERIM_OUTSIDE & 0xffff;
  __asm__ volatile("sub $128, %%rsp; call *%1; add $128, %%rsp"
                   : "+a"(value)
                   : "r"(at), "c"(0), "d"(0)
                   : "memory", "cc");
  load(word);
}

static void *call_in_thread(void *inside) {
  return (void *)meet(gettid(), inside);
}

static int threads_apart(void) {
  static _Alignas(PAGE) char stacks[THREADS][1 << 16];
  pthread_t threads[THREADS];
  int inside = 0, apart = 0;
  // Stacks this close all suggest the same trusted one.
  for (int i = 0; i < THREADS; i++) {
    pthread_attr_t settings;
    pthread_attr_init(&settings);
    pthread_attr_setstack(&settings, stacks[i], sizeof stacks[i]);
    pthread_create(&threads[i], &settings, call_in_thread, &inside);
  }
  for (int i = 0; i < THREADS; i++) {
    void *result;
    pthread_join(threads[i], &result);
    apart += !!result;
  }
  return apart;
}

static long watchpoint_traps(void) {
  long traps = -1;
  char line[80];
  FILE *counters = fopen("/proc/pkk/counters", "r");
  while (counters && fgets(line, sizeof line, counters))
    sscanf(line, "watchpoint_traps%*[: =]%ld", &traps);
  if (counters)
    fclose(counters);
  return traps;
}

static void count_traps(int *secret) {
  long before = watchpoint_traps();
  for (int i = 0; i < CALLS; i++)
    read_in_own(secret);
  long between = watchpoint_traps();
  pkey_set(9, PKEY_DISABLE_ACCESS);
  printf("traps-of-gates %ld\ntraps-of-libc %ld\n", between - before,
         watchpoint_traps() - between);
}

int main(void) {
  if (erim_create(ERIM_SECRET_0) || erim_create(ERIM_SECRET_1) ||
      erim_create(ERIM_READABLE_0))
    errx(1, "%s", erim_error());
  int plain = WORD, *secret = keep_secret(), *readable = keep_readable();
  try("load-plain", load, &plain);
  try("store-plain", store, &plain);
  try("load-secret", load, secret);
  try("store-secret", store, secret);
  try("load-readable", load, readable);
  try("store-readable", store, readable);
  try("load-stack", load, own_stack());
  try("load-in-own", load_in_own, secret);
  try("load-in-other", load_in_other, secret);
  try("store-inlined", store_inlined, secret);
  try("jump-to-exit", load_after_jump_to_exit, secret);
  try("jump-to-exit-plain", load_after_jump_to_exit, &plain);
  try("free-twice", free_twice, secret);
  printf("value %#x\nweight %ld\n", read_in_own(secret),
         weigh(1, 2, 3, 4, 5, 6));
  printf("reuses-zeroed %d\nheap-outside %p\n", reuses_zeroed(),
         erim_malloc(1));
  printf("narrow %#lx\n", narrow_as_wide());
  printf("threads-apart %d\n", threads_apart());
  printf("again %d, ", erim_create(ERIM_SECRET_0));
  puts(erim_error());
  count_traps(secret);
}
