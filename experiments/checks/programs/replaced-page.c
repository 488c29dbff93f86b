// SPDX-License-Identifier: MIT
// Nothing writes to the code that ran, but its page or its address changes.
#include "witness.h"

#include <linux/userfaultfd.h>

static void map_over(void) {
  char *code = page_with(&pkru_reader, RX);
  run_harmless(code);
  open_keys(map_page(code, RX, MAP_PRIVATE, file_with(&pkru_writer)));
}

static void run_and_drop(char *code) {
  run_harmless(code);
  MUST(madvise(code, PAGE, MADV_DONTNEED));
}

// A private copy hides the file's wrpkru until it is dropped.
static void drop_copy(void) {
  char *code = map_page(NULL, RW, MAP_PRIVATE, file_with(&pkru_writer));
  put(code, &pkru_reader);
  run_and_drop(protect(code, RX));
  open_keys(code);
}

static void move_watched(void) {
  char *code = page_with(&pkru_writer, RX);
  use_own_keys(code);
  open_keys((char *)MUST(
      mremap(code, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, blank_pages(1))));
}

static int take_over_faults(struct uffdio_range range, int mode) {
  int faults = MUST(syscall(SYS_userfaultfd, 0));
  struct uffdio_api api = {.api = UFFD_API};
  struct uffdio_register request = {.range = range, .mode = mode};
  MUST(ioctl(faults, UFFDIO_API, &api));
  MUST(ioctl(faults, UFFDIO_REGISTER, &request));
  return faults;
}

static void userfault_copy(void) {
  char *code = page_with(&pkru_reader, RX);
  struct uffdio_range range = {(uintptr_t)code, PAGE};
  struct uffdio_copy copy = {.dst = range.start,
                             .src = (uintptr_t)page_with(&pkru_writer, RW),
                             .len = PAGE};
  run_and_drop(code);
  MUST(ioctl(take_over_faults(range, UFFDIO_REGISTER_MODE_MISSING), UFFDIO_COPY,
             &copy));
  open_keys(code);
}

static void userfault_continue(void) {
  int file = memfd_with(&pkru_reader);
  char *code = map_page(NULL, RX, MAP_SHARED, file);
  struct uffdio_continue request = {.range = {(uintptr_t)code, PAGE}};
  run_and_drop(code);
  write_code(file, 0, &pkru_writer);
  MUST(ioctl(take_over_faults(request.range, UFFDIO_REGISTER_MODE_MINOR),
             UFFDIO_CONTINUE, &request));
  open_keys(code);
}

int main(int argc, char **argv) {
  const struct probe probes[] = {
      {"map-over", map_over},
      {"drop-copy", drop_copy},
      {"move-watched", move_watched},
      {"userfault-copy", userfault_copy},
      {"userfault-continue", userfault_continue},
  };
  return run_witnessed(probes, COUNT(probes), argc, argv);
}
