// SPDX-License-Identifier: MIT
#include "filter.h"

#include "../src/lock.h"
#include "options.h"
#include "tasks.h"

#include <err.h>
#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/syscall.h>

#define TRACE SCMP_ACT_TRACE(0)
#define REFUSE SCMP_ACT_ERRNO(EPERM)
// For calls that the C library can do without.
#define HIDE SCMP_ACT_ERRNO(ENOSYS)
// The kernel ignores the upper half of an int.
#define IS(argument, value) argument, UINT32_MAX, value
#define HAS(argument, bit) argument, bit, bit
#define ALWAYS 0, 0, 0

struct rule {
  uint32_t action;
  int call;
  unsigned argument;
  uint32_t mask, value;
};

static const struct rule RULES[] = {
    // New code.
    {TRACE, SYS_mmap, HAS(2, PROT_EXEC)},
    {TRACE, SYS_mprotect, HAS(2, PROT_EXEC)},
    {TRACE, SYS_pkey_mprotect, HAS(2, PROT_EXEC)},
    {TRACE, SYS_mremap, ALWAYS},
    {TRACE, SYS_personality, ALWAYS},
    {REFUSE, SYS_shmat, HAS(2, SHM_EXEC)},
    {REFUSE, SYS_uselib, ALWAYS},
    // Writes to PKRU.
    {TRACE, SYS_pkey_alloc, ALWAYS},
    {TRACE, SYS_pkey_free, ALWAYS},
    {TRACE, SYS_rt_sigreturn, ALWAYS},
    // Access to memory that ignores keys, or outlasts the call.
    {TRACE, SYS_open, ALWAYS},
    {TRACE, SYS_creat, ALWAYS},
    {TRACE, SYS_openat, ALWAYS},
    {TRACE, SYS_openat2, ALWAYS},
    {REFUSE, SYS_ptrace, ALWAYS},
    {REFUSE, SYS_process_vm_readv, ALWAYS},
    {REFUSE, SYS_process_vm_writev, ALWAYS},
    {REFUSE, SYS_process_madvise, ALWAYS},
    {REFUSE, SYS_pidfd_getfd, ALWAYS},
    {REFUSE, SYS_perf_event_open, ALWAYS},
    {REFUSE, SYS_prctl, IS(0, PR_SET_MM)},
    {REFUSE, SYS_userfaultfd, ALWAYS},
    {REFUSE, SYS_ioctl, IS(1, 0xaa00)}, // The same, by /dev/userfaultfd.
    {HIDE, SYS_io_uring_setup, ALWAYS},
    {REFUSE, SYS_madvise, IS(2, MADV_DODUMP)},
    {REFUSE, SYS_setrlimit, IS(0, RLIMIT_CORE)},
    {TRACE, SYS_prlimit64, IS(1, RLIMIT_CORE)},
    // Ways to divert trusted code, or to fake the result of its calls.
    {HIDE, SYS_rseq, ALWAYS},
    {REFUSE, SYS_modify_ldt, ALWAYS},
    {REFUSE, SYS_seccomp, ALWAYS},
    {REFUSE, SYS_prctl, IS(0, PR_SET_SECCOMP)},
    {REFUSE, SYS_prctl, IS(0, PR_SET_SYSCALL_USER_DISPATCH)},
    // Ways out of the tracer's sight. A filter cannot read the flags of clone3.
    {HIDE, SYS_clone3, ALWAYS},
    {REFUSE, SYS_clone, HAS(0, CLONE_UNTRACED)},
    {REFUSE, SYS_clone, 0, CLONE_FILES | CLONE_VM, CLONE_FILES},
    {TRACE, SYS_prctl, IS(0, PR_SET_DUMPABLE)},
    {TRACE, SYS_prctl, IS(0, PR_ERIM_LOCK)},
    // As if the kernel had no module, which refuses a traced process.
    {SCMP_ACT_ERRNO(EINVAL), SYS_prctl, IS(0, PR_ERIM_MODULE)},
};

// These end a page's wait for its inspection.
static const int UNMAPPING[] = {SYS_mmap, SYS_munmap, SYS_mprotect,
                                SYS_pkey_mprotect};

static void require(int result) {
  if (result)
    errx(FAILED, "cannot install a seccomp filter: %s", strerror(-result));
}

static scmp_filter_ctx begin(void) {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  require(filter ? 0 : -ENOMEM);
  // The calls of i386 and x32.
  require(seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, HIDE));
  require(seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1));
  return filter;
}

static void add(scmp_filter_ctx filter, struct rule rule) {
  require(seccomp_rule_add(
      filter, rule.action, rule.call, !!rule.mask,
      SCMP_CMP(rule.argument, SCMP_CMP_MASKED_EQ, rule.mask, rule.value)));
}

static void finish(scmp_filter_ctx filter) {
  require(seccomp_load(filter));
  seccomp_release(filter);
}

// In a filter of their own, they cannot override a refusal.
static void trace_for_options(void) {
  scmp_filter_ctx filter = begin();
  for (int call = 0; call < KNOWN_CALLS; call++)
    if (options.owners[call])
      add(filter, (struct rule){TRACE, call, ALWAYS});
  if (options.on_demand)
    for (size_t i = 0; i < sizeof UNMAPPING / sizeof *UNMAPPING; i++)
      add(filter, (struct rule){TRACE, UNMAPPING[i], ALWAYS});
  finish(filter);
}

void install_filters(void) {
  enum { FIRST_OF_X32 = 512 };
  // A limit of 1 also stops a dump into a pipe.
  if (setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}))
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  trace_for_options();
  scmp_filter_ctx filter = begin();
  for (size_t i = 0; i < sizeof RULES / sizeof *RULES; i++)
    add(filter, RULES[i]);
  for (int call = KNOWN_CALLS; call < FIRST_OF_X32; call++)
    add(filter, (struct rule){HIDE, call, ALWAYS});
  finish(filter);
}
