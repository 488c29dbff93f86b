// SPDX-License-Identifier: MIT
// What the pass calls in place of the C library's functions that move pointers,
// load code, or run the program's code with other rights.
#include "runtime.h"

#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

void *erim_safe_memmove(void *to, const void *from, size_t size) {
  erim_copy_pointers(to, from, size);
  return memmove(to, from, size);
}

void *erim_safe_mempcpy(void *to, const void *from, size_t size) {
  return (char *)erim_safe_memmove(to, from, size) + size;
}

void *erim_safe___memmove_chk(void *to, const void *from, size_t size,
                              size_t room) {
  if (size > room)
    abort();
  return erim_safe_memmove(to, from, size);
}

// The C library may put pointers of its own there next.
void erim_safe_free(void *block) {
  size_t room = malloc_usable_size(block);
  for (size_t page = 0; page < room; page += PAGE) {
    size_t end = room - page < PAGE ? room : page + PAGE;
    if (erim_has_entries((char *)block + page, end - page))
      for (size_t at = page; at < end; at += WORD)
        erim_keep((char *)block + at, NULL);
  }
  free(block);
}

void *erim_safe_realloc(void *old, size_t size) {
  size_t room = malloc_usable_size(old);
  if (size <= room || !erim_has_entries(old, room))
    return realloc(old, size);
  void *new = malloc(size);
  if (new) {
    erim_safe_memmove(new, old, room);
    erim_safe_free(old);
  }
  return new;
}

void *erim_safe_reallocarray(void *old, size_t count, size_t size) {
  return erim_safe_realloc(
      old, __builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size);
}

typedef int comparison(const void *, const void *, void *);

struct order {
  comparison *compare;
  void *context;
};

static int compare_places(const void *one, const void *other, void *given) {
  struct order *order = given;
  return order->compare(*(void **)one, *(void **)other, order->context);
}

// The elements stay where they are while they are compared.
void erim_safe_qsort_r(void *all, size_t count, size_t size,
                       comparison *compare, void *context) {
  if (!erim_has_entries(all, count * size)) {
    qsort_r(all, count, size, compare, context);
    return;
  }
  char **places = malloc(count * (sizeof *places + size) ?: 1);
  if (!places)
    err(1, "ERIM: qsort");
  char *sorted = (char *)(places + count);
  for (size_t i = 0; i < count; i++)
    places[i] = (char *)all + i * size;
  qsort_r(places, count, sizeof *places, compare_places,
          &(struct order){compare, context});
  for (size_t i = 0; i < count; i++)
    erim_safe_memmove(sorted + i * size, places[i], size);
  erim_safe_memmove(all, sorted, count * size);
  erim_safe_free(places);
}

void erim_safe_qsort(void *all, size_t count, size_t size,
                     comparison *compare) {
  erim_safe_qsort_r(all, count, size, compare, NULL);
}

void *erim_safe_dlopen(const char *name, int flags) {
  void *library = dlopen(name, flags);
  erim_list_code();
  return library;
}

// Only their entries are used.
static void *handlers[NSIG];

// A handler starts without the right to read the safe region.
static void run_handler(int signal, siginfo_t *info, void *context) {
#ifndef ERIM_POINTERS_UNGUARDED
  ERIM_LEAVE();
#endif
  void (*handler)(int, siginfo_t *, void *) = erim_kept(&handlers[signal]);
  handler(signal, info, context);
}

int erim_safe_sigaction(int signal, const struct sigaction *new,
                        struct sigaction *old) {
  if (signal <= 0 || signal >= NSIG) {
    errno = EINVAL;
    return -1;
  }
  void *before = erim_kept(&handlers[signal]);
  struct sigaction own = new ? *new : (struct sigaction){0};
  if (own.sa_handler != SIG_DFL && own.sa_handler != SIG_IGN) {
    erim_keep(&handlers[signal],
              erim_hook_load_code(&new->sa_handler, own.sa_handler));
    own.sa_sigaction = run_handler;
  }
  if (sigaction(signal, new ? &own : NULL, old))
    return -1;
  if (old && old->sa_sigaction == run_handler)
    old->sa_handler = before;
  if (old)
    erim_adopt_pointers(&old->sa_handler, WORD);
  return 0;
}

static sighandler_t install(int signal, sighandler_t handler, int flags) {
  struct sigaction new = {.sa_handler = handler, .sa_flags = flags}, old;
  erim_adopt_pointers(&new.sa_handler, WORD);
  return erim_safe_sigaction(signal, &new, &old) ? SIG_ERR : old.sa_handler;
}

sighandler_t erim_safe_signal(int signal, sighandler_t handler) {
  return install(signal, handler, SA_RESTART);
}

sighandler_t erim_safe___sysv_signal(int signal, sighandler_t handler) {
  return install(signal, handler, SA_RESETHAND | SA_NODEFER);
}
