// SPDX-License-Identifier: MIT
// With the pass, return addresses and scalars stay on a thread's own stack, and
// whatever can overflow moves to a second one: LLVM's SafeStack.
#include "runtime.h"

#include <err.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

__attribute__((
    tls_model("initial-exec"))) __thread char *__safestack_unsafe_stack_ptr;

static __thread char *own_stack;
static __thread size_t own_size;
static pthread_key_t unmapping;

// With a guard page at each end.
static void map_stack(size_t size) {
  own_size = (size & -PAGE) + 3 * PAGE;
  own_stack = mmap(NULL, own_size, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (own_stack == MAP_FAILED ||
      mprotect(own_stack + PAGE, own_size - 2 * PAGE, PROT_READ | PROT_WRITE))
    err(1, "ERIM: cannot map a second stack");
  __safestack_unsafe_stack_ptr = own_stack + own_size - PAGE;
}

// A handler would need the stack.
static void block_signals(sigset_t *before) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, before);
}

// It waits for the last round, since other destructors may need the stack.
static void unmap_stack(void *unused) {
  static __thread int round;
  if (++round < PTHREAD_DESTRUCTOR_ITERATIONS) {
    pthread_setspecific(unmapping, unused);
  } else {
    block_signals(NULL);
    munmap(own_stack, own_size);
  }
}

static void start_first_thread(void) {
  enum { LARGEST = 1 << 30 };
  struct rlimit limit;
  getrlimit(RLIMIT_STACK, &limit);
  pthread_key_create(&unmapping, unmap_stack);
  map_stack(limit.rlim_cur < LARGEST ? limit.rlim_cur : LARGEST);
}
AT_START(start_first_thread);

struct work {
  void *routine, *argument;
  size_t stack_size;
  sigset_t blocked;
};

static void *start_thread(void *given) {
  struct work *work = given;
  void *(*routine)(void *) = erim_kept(&work->routine);
  void *argument = work->argument;
  erim_keep(&work->routine, NULL);
  map_stack(work->stack_size);
  pthread_setspecific(unmapping, own_stack);
  erim_adopt_thread_variables();
  pthread_sigmask(SIG_SETMASK, &work->blocked, NULL);
  free(work);
  return routine(argument);
}

int erim_safe_pthread_create(pthread_t *thread, const pthread_attr_t *settings,
                             void *(*routine)(void *), void *argument) {
  struct work *work = malloc(sizeof *work);
  pthread_attr_t usual;
  if (!work || pthread_attr_init(&usual))
    return free(work), EAGAIN;
  pthread_attr_getstacksize(settings ?: &usual, &work->stack_size);
  pthread_attr_destroy(&usual);
  work->argument = argument;
  erim_keep(&work->routine, routine);
  sigset_t blocked;
  block_signals(&blocked);
  work->blocked = blocked;
  int error = pthread_create(thread, settings, start_thread, work);
  pthread_sigmask(SIG_SETMASK, &blocked, NULL);
  if (error)
    free(work);
  return error;
}
