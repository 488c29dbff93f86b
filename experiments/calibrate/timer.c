/*
 * timer ROUNDS: prints lines of SHAPE SEQUENCE CALLS NANOSECONDS WRPKRU.
 * With no rounds, its status says whether it could set up the shadows.
 *
 * With KEYS the shadows are write-protected as in the kernel. Without, the
 * timed code counts in wrpkru_count where it would run wrpkru.
 */
#define _GNU_SOURCE
#include <err.h>
#include <immintrin.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "shapes.h"
#include <asm/pkk_types.h>

/* Short enough that most samples see no interrupt and no other task. */
#define CALLS_PER_SAMPLE 20000
/* Every shape's pattern repeats after this many turns. */
#define PERIOD 64
#define NO_KEYS 77
#define SEQUENCES 3

unsigned long enter(unsigned long turns, unsigned long seed,
                    shape_function *run, char *stack_top);
extern const struct shape plain[], paper[], ours[];
unsigned long wrpkru_count;

static struct sequence {
  const char *name;
  const struct shape *shapes;
  char *stack_top;
} sequences[SEQUENCES] = {
    {"plain", plain, NULL}, {"paper", paper, NULL}, {"ours", ours, NULL}};

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void take_shadow_key(void) {
  int key;
  do
    key = pkey_alloc(0, 0);
  while (key >= 0 && key < PKK_KEY_SHADOW);
  if (key != PKK_KEY_SHADOW)
    errx(NO_KEYS, "no protection keys");
  _wrpkru(PKK_PKRU_KERNEL);
}

/* | guard | stack | guard | planes | guard | */
static char *map_stack(void) {
  const size_t guard = PKK_SHADOW_OFFSET - STACK_BYTES;
  const size_t planes = PKK_SHADOW_PLANES * STACK_BYTES;
  const int access = PROT_READ | PROT_WRITE;
  char *area = mmap(NULL, PKK_SHADOW_OFFSET + planes + 2 * guard, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED)
    err(1, "cannot map a stack");
  char *stack = area + guard;
  if (mprotect(stack, STACK_BYTES, access) ||
      pkey_mprotect(stack + PKK_SHADOW_OFFSET, planes, access,
                    KEYS ? PKK_KEY_SHADOW : -1))
    err(1, "cannot protect a stack");
  return stack + STACK_BYTES;
}

static void time_shape(const struct sequence *sequence, int index,
                       unsigned long seed) {
  const struct shape *shape = &sequence->shapes[index];
  char *top = sequence->stack_top;
  unsigned long per_period = enter(PERIOD, seed, shape->run, top);
  unsigned long turns = PERIOD * (CALLS_PER_SAMPLE / per_period + 1);

  /* Trains the predictors and fills the slots, but not with the timed order. */
  enter(turns, ~seed, shape->run, top);
  wrpkru_count = 0;
  long start = now();
  unsigned long calls = enter(turns, seed, shape->run, top);
  long took = now() - start;
  printf("%s %s %lu %ld %lu\n", shape->name, sequence->name, calls, took,
         wrpkru_count);
}

static void time_wrpkru(void) {
  long start = now();
  for (int done = 0; done < CALLS_PER_SAMPLE; done += 2) {
    _wrpkru(PKK_PKRU_WRITE_SHADOW);
    _wrpkru(PKK_PKRU_KERNEL);
  }
  printf("wrpkru plain %d %ld 0\n", CALLS_PER_SAMPLE, now() - start);
}

static void stay_on_this_cpu(void) {
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  CPU_SET(sched_getcpu(), &cpus);
  if (sched_setaffinity(0, sizeof(cpus), &cpus))
    warn("cannot stay on one CPU");
}

int main(int argc, char **argv) {
  if (argc != 2)
    errx(2, "usage: timer ROUNDS");
  if (KEYS)
    take_shadow_key();
  for (int each = 0; each < SEQUENCES; each++)
    sequences[each].stack_top = map_stack();
  stay_on_this_cpu();

  for (int round = 0; round < atoi(argv[1]); round++) {
    /* The order rotates, so that no sequence is always the first. */
    for (int index = 0; plain[index].name; index++)
      for (int each = 0; each < SEQUENCES; each++)
        time_shape(&sequences[(round + each) % SEQUENCES], index, round);
    if (KEYS)
      time_wrpkru();
  }
  return 0;
}
