// threads COUNT: starts that many threads, fifty at a time, and joins each.
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum { AT_ONCE = 50 };

static void *echo(void *value) { return value; }

int main(int argc, char **argv) {
  for (long left = argc == 2 ? atol(argv[1]) : 0; left > 0; left -= AT_ONCE) {
    pthread_t threads[AT_ONCE];
    char marks[AT_ONCE];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 16);
    for (int i = 0; i < AT_ONCE; i++)
      if ((errno = pthread_create(&threads[i], &small, echo, &marks[i])))
        err(1, "pthread_create");
    for (int i = 0; i < AT_ONCE; i++) {
      void *result;
      if (pthread_join(threads[i], &result) || result != &marks[i])
        errx(1, "a thread lost its result");
    }
  }
  return argc != 2;
}
