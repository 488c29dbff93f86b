// SPDX-License-Identifier: MIT
// Gives a domain its key and its memory.
#include "error.h"
#include "keys.h"

#include <cpuid.h>
#include <erim.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096, KEYS = 16, KERNEL_KEYS_SHUT = 0xffff };

static uint32_t read_pkru(void) {
  uint32_t pkru;
  __asm__ volatile("rdpkru" : "=a"(pkru) : "c"(0) : "rdx");
  return pkru;
}

int erim_current(void) {
  uint32_t pkru = read_pkru();
  for (int domain = 0; domain < ERIM_DOMAINS; domain++)
    if (pkru == ERIM_INSIDE(domain))
      return domain;
  return -1;
}

static int require_keys(void) {
  unsigned a, b, c, d;
  if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(c & bit_OSPKE))
    return erim_fail("this CPU has no protection keys, or the kernel or a "
                     "hypervisor has turned them off");
  bool is_iskios = (uint16_t)read_pkru() == KERNEL_KEYS_SHUT;
  if (is_iskios != (ERIM_OUTSIDE == ERIM_OUTSIDE_ON_ISKIOS))
    return erim_fail("this kernel is %s, so build with the package %s",
                     is_iskios ? "IskiOS" : "not IskiOS",
                     is_iskios ? "erim-iskios" : "erim");
  return 0;
}

// The kernel hands out the lowest free key.
static int allocate_key(int wanted) {
  int passed[KEYS], count = 0, key;
  while ((key = pkey_alloc(0, PKEY_DISABLE_ACCESS)) >= 0 && key < wanted)
    passed[count++] = key;
  if (key > wanted)
    passed[count++] = key;
  while (count)
    pkey_free(passed[--count]);
  ERIM_LEAVE();
  return key == wanted ? 0 : erim_fail("key %d is in use", wanted);
}

int erim_take_key(int key) { return require_keys() ?: allocate_key(key); }

static int open_memory(char *base, int key) {
  const int access = PROT_READ | PROT_WRITE;
  if (pkey_mprotect(base, ERIM_STACKS_OFFSET, access, key))
    return erim_fail("cannot give the heap its key: %m");
  for (size_t stack = 0; stack < ERIM_STACKS; stack++) {
    char *guard = base + ERIM_STACKS_OFFSET + stack * ERIM_STACK_SIZE;
    if (pkey_mprotect(guard + PAGE, ERIM_STACK_SIZE - PAGE, access, key))
      return erim_fail("cannot give a stack its key: %m");
  }
  if (madvise(base, ERIM_BASE(1) - ERIM_BASE(0), MADV_DONTDUMP))
    return erim_fail("cannot keep the domain out of core dumps: %m");
  // A hypervisor can show keys and not enforce them.
  if (syscall(SYS_uname, base) != -1 || errno != EFAULT)
    return erim_fail("a closed key did not stop a write");
  return 0;
}

int erim_create(int domain) {
  if (domain < 0 || domain >= ERIM_DOMAINS)
    return erim_fail("there is no domain %d", domain);
  if (erim_take_key(ERIM_KEY(domain)))
    return -1;

  size_t size = ERIM_BASE(1) - ERIM_BASE(0);
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  char *base = mmap(erim_root(domain), size, PROT_NONE, flags, -1, 0);
  if (base == MAP_FAILED)
    erim_fail("cannot map the domain at %p: %m", erim_root(domain));
  else if (!open_memory(base, ERIM_KEY(domain)))
    return 0;
  else
    munmap(base, size);
  pkey_free(ERIM_KEY(domain));
  return -1;
}
