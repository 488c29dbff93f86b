/* Calls the scanner on buffers that touch inaccessible pages, and survives its
 * faults. */
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#include "sequences.h"

enum { FAULT = -1 };

const size_t reach = PKK_REACH;

static _Alignas(PKK_PAGE_BYTES) u8 pages[5][PKK_PAGE_BYTES];
static u8 *const input = pages[1];
static struct pkk_sites *const output = (struct pkk_sites *)pages[4] - 1;
static struct sigaction callers_handler;
static sigjmp_buf recovery;

int put_up_fences(void) {
  return mprotect(pages[0], PKK_PAGE_BYTES, PROT_NONE) ||
         mprotect(pages[2], PKK_PAGE_BYTES, PROT_NONE) ||
         mprotect(pages[4], PKK_PAGE_BYTES, PROT_NONE);
}

static void recover(int number) { siglongjmp(recovery, number); }

static void catch_faults(void) {
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover},
            &callers_handler);
}

static long stop_catching(long result) {
  sigaction(SIGSEGV, &callers_handler, NULL);
  return result;
}

/* The number of sites, whose offsets go to `after`. */
long find_sites(const u8 *page, u16 *after) {
  memcpy(input, page, PKK_PAGE_BYTES);
  memset(output, 0xa5, sizeof(*output));
  catch_faults();
  if (sigsetjmp(recovery, true))
    return stop_catching(FAULT);
  pkk_find_sites(input, output);
  memcpy(after, output->after, sizeof(output->after));
  return stop_catching(output->count);
}

/* Of `code`, only `to` bytes and the reach beyond them can be read. */
long find_unguarded(const u8 *code, size_t from, size_t to) {
  const u8 *copy =
      memcpy(input + PKK_PAGE_BYTES - (to + reach), code, to + reach);

  catch_faults();
  if (sigsetjmp(recovery, true))
    return stop_catching(FAULT);
  return stop_catching(pkk_find_unguarded(copy, from, to));
}
