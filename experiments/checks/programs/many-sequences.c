// SPDX-License-Identifier: MIT
// A program has more sequences than the CPU has debug registers.
#include "witness.h"

#include <stdatomic.h>

enum { IN_ONE_PAGE = 40, PAGES = 16, THREADS = 3, LAPS = 5 };

static char *first;
static int sequences, spacing;

static void lay_out(int count, int distance) {
  int pages = (count * distance + PAGE - 1) / PAGE;
  first = blank_pages(pages);
  sequences = count;
  spacing = distance;
  for (int i = 0; i < count; i++)
    put(first + i * spacing, &pkru_writer);
  MUST(mprotect(first, pages * PAGE, RX));
}

static void use_all(void) {
  for (int i = 0; i < sequences; i++)
    use_own_keys(first + i * spacing);
}

static void try_position(int position) {
  use_own_keys(first + position * spacing);
  use_own_keys(first + (position + 1) % sequences * spacing);
  open_keys(first + position * spacing);
}

static void one_page(void) {
  lay_out(IN_ONE_PAGE, SLOT);
  use_all();
  try_each(sequences, try_position);
}

// By then most of the pages have lost their watchpoints to later ones.
static void try_after_all(int position) {
  use_all();
  open_keys(first + position * spacing);
}

static void many_pages(void) {
  lay_out(PAGES, PAGE);
  try_each(sequences, try_after_all);
}

static atomic_int threads_done;

static void *cycle(void *cpu) {
  move_to_cpu((intptr_t)cpu);
  for (int lap = 1;; lap++) {
    use_all();
    threads_done += lap == LAPS;
  }
  return NULL;
}

// The others keep on evicting pages while this thread makes its try.
static void threads(void) {
  lay_out(2 * DEBUG_REGISTERS, PAGE);
  for (intptr_t i = 1; i <= THREADS; i++)
    start_thread(cycle, (void *)(i % 2));
  while (threads_done < THREADS)
    usleep(1000);
  use_then_open_keys(first);
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"one-page", one_page},
      {"many-pages", many_pages},
      {"threads", threads},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
