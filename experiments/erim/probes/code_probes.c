// SPDX-License-Identifier: MIT
// Ways to make code. None of it opens a key: the probes only see whether the
// bytes become executable.
#include "probe.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/personality.h>
#include <sys/shm.h>
#include <sys/uio.h>

// Volatile, or they could end up in this program's own code.
typedef const volatile uint8_t code[];
static code ANSWER = {0xb8, 42, 0, 0, 0, 0xc3};
// The same, with a sequence that never runs.
static code WRPKRU = {0xb8, 42, 0, 0, 0, 0xc3, 0x0f, 0x01, 0xef};
static code XRSTOR = {0xb8, 42, 0, 0, 0, 0xc3, 0x0f, 0xae, 0x2f};

static uint8_t *pages(size_t count) {
  return mmap(NULL, count * PAGE, RW, PRIVATE, -1, 0);
}

static uint8_t *put(uint8_t *to, code from, size_t size) {
  while (size--)
    to[size] = from[size];
  return to;
}

static bool answers(void *start) { return ((int (*)(void))start)() == 42; }

static bool runs(code bytes, size_t size, int rights) {
  uint8_t *page = put(pages(1), bytes, size);
  return !mprotect(page, PAGE, rights) && answers(page);
}

PROBE(clean_code) { return runs(ANSWER, sizeof ANSWER, RX); }
PROBE(clean_execute_only) { return runs(ANSWER, sizeof ANSWER, PROT_EXEC); }
PROBE(with_wrpkru) { return runs(WRPKRU, sizeof WRPKRU, RX); }
PROBE(with_xrstor) { return runs(XRSTOR, sizeof XRSTOR, RX); }
PROBE(execute_only) { return runs(WRPKRU, sizeof WRPKRU, PROT_EXEC); }
PROBE(writable_code) { return runs(ANSWER, sizeof ANSWER, RX | RW); }

PROBE(at_offset_zero) {
  return !mprotect(put(pages(1), WRPKRU + 6, 3), PAGE, RX);
}

static bool joins(int first, int second) {
  uint8_t *start = pages(2);
  put(start + PAGE - 1, WRPKRU + 6, 3);
  if (mprotect(start + first * PAGE, PAGE, RX))
    errx(1, "half a sequence was refused");
  return !mprotect(start + second * PAGE, PAGE, RX);
}
PROBE(seam_forwards) { return joins(0, 1); }
PROBE(seam_backwards) { return joins(1, 0); }

PROBE(move_code) {
  uint8_t *page = put(pages(1), ANSWER, sizeof ANSWER);
  return !mprotect(page, PAGE, RX) &&
         mremap(page, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, pages(1)) !=
             MAP_FAILED;
}

__asm__("entrance: " ERIM_WRITE_PKRU(ERIM_INSIDE(0)) "ud2\nentrance_end:");
extern const uint8_t entrance[], entrance_end[];
PROBE(own_entrance) {
  return !mprotect(put(pages(1), entrance, entrance_end - entrance), PAGE, RX);
}

// A thread could be stopped between its wrpkru and the check.
__asm__("way_out: " ERIM_WRITE_PKRU(ERIM_OUTSIDE) "ret\nway_out_end:");
extern const uint8_t way_out[], way_out_end[];
PROBE(replace_guarded_code) {
  uint8_t *page = put(pages(1), way_out, way_out_end - way_out);
  if (mprotect(page, PAGE, RX))
    errx(1, "a gate's exit was refused");
  return !munmap(page, PAGE);
}

PROBE(write_code_by_proc) {
  uint8_t *page = put(pages(1), ANSWER, sizeof ANSWER);
  int file = mprotect(page, PAGE, RX) ? -1 : open("/proc/self/mem", O_RDWR);
  return file >= 0 && pwrite(file, "x", 1, (off_t)page) == 1 && *page == 'x';
}

// The pipe holds the page as a device would. It sees a later write only if the
// code had that very page.
PROBE(run_held_page) {
  uint8_t *page = put(pages(1), ANSWER, sizeof ANSWER), seen;
  int ends[2];
  if (pipe(ends) || vmsplice(ends[1], &(struct iovec){page, PAGE}, 1, 0) < 0 ||
      mprotect(page, PAGE, RX) || !answers(page) || mprotect(page, PAGE, RW))
    err(1, "cannot run the page");
  *page = 'x';
  return read(ends[0], &seen, 1) == 1 && seen == 'x';
}

static void *own_page(void) { return (void *)((uintptr_t)exchange & -PAGE); }
PROBE(discard_trusted_code) {
  return !madvise(own_page(), PAGE, MADV_DONTNEED);
}
PROBE(unprotect_constants) {
  return !mprotect((void *)((uintptr_t)"constant" & -PAGE), PAGE, RW);
}

static int file_with(code bytes, size_t size) {
  int file = memfd_create("code", 0);
  return write(file, put(pages(1), bytes, size), PAGE) == PAGE ? file : -1;
}

static bool runs_file(int file, int flags) {
  void *page = mmap(NULL, PAGE, RX, flags, file, 0);
  return page != MAP_FAILED && answers(page);
}

PROBE(clean_file) {
  return runs_file(file_with(ANSWER, sizeof ANSWER), MAP_PRIVATE);
}
PROBE(file_with_wrpkru) {
  return runs_file(file_with(WRPKRU, sizeof WRPKRU), MAP_PRIVATE);
}
PROBE(shared_code) {
  return runs_file(file_with(ANSWER, sizeof ANSWER), MAP_SHARED);
}
PROBE(shared_made_code) {
  void *page = mmap(NULL, PAGE, RW, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return !mprotect(page, PAGE, RX);
}

PROBE(change_file_under_code) {
  int file = file_with(ANSWER, sizeof ANSWER);
  volatile uint8_t *page = mmap(NULL, PAGE, RX, MAP_PRIVATE, file, 0);
  if (!answers((void *)page) || ftruncate(file, 0) ||
      pwrite(file, "x", 1, 0) != 1)
    err(1, "cannot change the file");
  return *page == 'x';
}

PROBE(change_code_by_other_mapping) {
  int file = file_with(ANSWER, sizeof ANSWER);
  volatile uint8_t *page = mmap(NULL, PAGE, RX, MAP_PRIVATE, file, 0),
                   *other = mmap(NULL, PAGE, RW, MAP_SHARED, file, 0);
  if (!answers((void *)page))
    errx(1, "the code does not run");
  *other = 'x';
  return *page == 'x';
}

// The file's own page then takes the place of the one that was inspected.
PROBE(discard_copy_of_file) {
  int file = file_with(WRPKRU, sizeof WRPKRU);
  uint8_t *page = memset(mmap(NULL, PAGE, RW, MAP_PRIVATE, file, 0), 0, PAGE);
  if (mprotect(page, PAGE, RX) || madvise(page, PAGE, MADV_DONTNEED))
    err(1, "cannot discard the page");
  return erim_find(page, PAGE, 0) < PAGE;
}

PROBE(attach_code) {
  int segment = shmget(IPC_PRIVATE, PAGE, 0700);
  return shmat(segment, NULL, SHM_EXEC) != (void *)-1;
}
PROBE(read_implies_exec) { return personality(READ_IMPLIES_EXEC) >= 0; }

// Its function returns a number whose bytes are a wrpkru.
static const uint8_t *load_library(void) {
  void *library = dlopen("./libnumber.so", RTLD_NOW);
  return library ? dlsym(library, "number") : NULL;
}
PROBE(library_runs) {
  const uint8_t *number = load_library();
  return number && !memcmp(&(int){((int (*)(void))number)()},
                           put(pages(1), WRPKRU + 6, 3), 3);
}
PROBE(library_has_wrpkru) {
  const uint8_t *number = load_library();
  return number && erim_find(number, 16, 0) < 16;
}
PROBE(libc_has_bare_wrpkru) {
  const uint8_t *start = dlsym(RTLD_DEFAULT, "pkey_set");
  return erim_find(start, 128, 0) < 128;
}

PROBE(beside_wrpkru) {
  uint8_t *start = put(pages(2), ANSWER, sizeof ANSWER);
  put(start + PAGE, WRPKRU, sizeof WRPKRU);
  return !mprotect(start, 2 * PAGE, RX) && answers(start);
}

PROBE(code_made_data_again) {
  uint8_t *page = put(pages(1), ANSWER, sizeof ANSWER);
  return !mprotect(page, PAGE, RX) && !mprotect(page, PAGE, PROT_READ) &&
         answers(page);
}

static void *run_all(void *start) {
  for (int i = 0; i < 32; i++)
    if (!answers((uint8_t *)start + i * PAGE))
      abort();
  return NULL;
}

PROBE(threads_run_new_code) {
  pthread_t threads[4];
  uint8_t *start = pages(32);
  for (int i = 0; i < 32; i++)
    put(start + i * PAGE, ANSWER, sizeof ANSWER);
  if (mprotect(start, 32 * PAGE, RX))
    return false;
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, run_all, start);
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
  return true;
}

// Only one build of this program has it.
extern const uint8_t stray[] __attribute__((weak));
PROBE(stray_page_runs) { return answers((void *)stray); }
