// SPDX-License-Identifier: MIT
#include "slots.h"

#include "vault.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned returned[SLOTS], returned_count, first_unused;

bool reserve_slot(unsigned *slot) {
  pthread_mutex_lock(&lock);
  bool has_one = returned_count || first_unused < SLOTS;
  if (has_one)
    *slot = returned_count ? returned[--returned_count] : first_unused++;
  pthread_mutex_unlock(&lock);
  return has_one;
}

void return_slot(unsigned slot) {
  vault_erase(slot);
  pthread_mutex_lock(&lock);
  returned[returned_count++] = slot;
  pthread_mutex_unlock(&lock);
}
