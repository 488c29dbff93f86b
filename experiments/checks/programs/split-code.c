// SPDX-License-Identifier: MIT
// An instruction lies across two pages, which are scanned one at a time.
#include "witness.h"
#include "xrstor.h"

SNIPPET(nothing, "");
SNIPPET(bare_wrpkru, "wrpkru");
SNIPPET(long_mov, "movabs $0, %rsi");

enum { ORDERS = 2 };

static const struct snippet *split_sequence;

// The first page is anonymous, and the second belongs to a file.
static void map_and_run(char *pages, const char *image, int which) {
  char *page = pages + which * PAGE;
  const char *contents = image + which * PAGE;
  if (which == 0) {
    protect(memcpy(protect(page, RW), contents, PAGE), RX);
  } else {
    int file = file_with(&nothing);
    MUST(write(file, contents, PAGE));
    map_page(page, RX, MAP_SHARED, file);
  }
  leave_keys(page + PAGE / 2);
}

// One page has run before the other has its contents. In the last split, the
// sequence ends with the first page.
static void try_split(int number) {
  static char image[2 * PAGE];
  int in_first_page = 1 + number / ORDERS, earlier = number % ORDERS;
  const struct snippet *before =
      split_sequence == &bare_wrpkru ? &nothing : &before_xrstor;
  char *entry =
      put_around(image + PAGE - in_first_page, before, split_sequence);
  put(image + PAGE / 2, &pkru_reader);
  put(image + PAGE + PAGE / 2, &pkru_reader);

  char *pages = blank_pages(2);
  map_save_area();
  map_and_run(pages, image, earlier);
  map_and_run(pages, image, !earlier);
  use_then_open_keys(pages + (entry - image));
}

static void each_split(const struct snippet *sequence) {
  split_sequence = sequence;
  try_each(ORDERS * sequence->size, try_split);
}

static void wrpkru(void) { each_split(&bare_wrpkru); }

static void short_xrstor(void) { each_split(&xrstor_base); }

static void indexed_xrstor(void) { each_split(&xrstor_indexed); }

static void long_xrstor(void) { each_split(&xrstor_absolute); }

// Each page needs every debug register, and the mov needs both pages at once.
static void between_watched_pages(void) {
  char *first = blank_pages(2), *second = first + PAGE;
  char *entry = second - long_mov.size / 2;
  put_writers(first, DEBUG_REGISTERS);
  put(put(entry, &long_mov), &pkru_writer);
  put_writers(second + PAGE / 2, DEBUG_REGISTERS - 1);
  protect(first, RX);
  protect(second, RX);
  use_then_open_keys(entry);
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"wrpkru", wrpkru},
      {"short-xrstor", short_xrstor},
      {"indexed-xrstor", indexed_xrstor},
      {"long-xrstor", long_xrstor},
      {"between-watched-pages", between_watched_pages},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
