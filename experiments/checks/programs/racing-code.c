// SPDX-License-Identifier: MIT
// One CPU rewrites a page while the other runs it.
#include "witness.h"

enum {
  ROUNDS = 12,
  // The byte in which rdpkru and wrpkru differ.
  LAST_OPCODE_BYTE = 2,
  // A round ends when a scan finds the wrpkru, so most scans should not.
  HARMLESS_STORES = 15,
  CHANGES = 50,
};

// The padding aligns the immediate, so that it changes in one piece.
SNIPPET(constant, "nop; nop; nop; mov $0, %eax; " REPORT);
enum { IMMEDIATE_OFFSET = 4 };

struct views {
  char *to_run, *to_write;
};

static struct views map_views(const struct snippet *code, bool dual) {
  if (!dual) {
    char *page = page_with(code, RWX);
    return (struct views){page, page};
  }
  int file = memfd_with(code);
  return (struct views){map_page(NULL, RX, MAP_SHARED, file),
                        map_page(NULL, RW, MAP_SHARED, file)};
}

static void *flicker(void *page) {
  volatile char *byte = (char *)page + LAST_OPCODE_BYTE;
  move_to_cpu(1);
  for (;;) {
    for (int i = 0; i < HARMLESS_STORES; i++)
      *byte = pkru_reader.bytes[LAST_OPCODE_BYTE];
    *byte = pkru_writer.bytes[LAST_OPCODE_BYTE];
  }
  return NULL;
}

static void race(bool dual) {
  struct views views = map_views(&pkru_reader, dual);
  leave_keys(views.to_run);
  start_thread(flicker, views.to_write);
  while (!try_to_open_keys(views.to_run, 0))
    ;
}

static void race_in_place(int) { race(false); }

static void race_dual(int) { race(true); }

static void in_place(void) { try_each(ROUNDS, race_in_place); }

static void dual(void) { try_each(ROUNDS, race_dual); }

static void *count_up(void *page) {
  volatile uint32_t *immediate = (uint32_t *)((char *)page + IMMEDIATE_OFFSET);
  move_to_cpu(1);
  // Even numbers below 256 spell no part of a sequence.
  for (uint8_t number = 0;; number += 2)
    *immediate = number;
  return NULL;
}

// Each change that the runner sees took a step by both sides.
static void make_progress(bool dual) {
  struct views views = map_views(&constant, dual);
  int changes = 0;
  start_thread(count_up, views.to_write);
  for (uint32_t last = 0, now; changes < CHANGES; last = now) {
    now = result_of(views.to_run, 0);
    changes += now != last;
  }
  printf("changes=%d\n", changes);
}

static void harmless_in_place(void) { make_progress(false); }

static void harmless_dual(void) { make_progress(true); }

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"in-place", in_place},
      {"dual", dual},
      {"harmless-in-place", harmless_in_place},
      {"harmless-dual", harmless_dual},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
