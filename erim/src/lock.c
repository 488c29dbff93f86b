// SPDX-License-Identifier: MIT
#include "lock.h"

#include "error.h"
#include "policy.h"

#include <dlfcn.h>
#include <erim.h>
#include <errno.h>
#include <stdio.h>
#include <sys/prctl.h>

// Or no static program would link without a warning.
#pragma weak dlopen
#pragma weak dlsym
#pragma weak dlclose

#define MENDER "liberim-mend.so.0"

static struct erim_policy policy;
static bool has_reserved, is_locked;

int erim_reserve(int domain, int call) {
  if (domain < 0 || domain >= ERIM_DOMAINS)
    return erim_fail("there is no domain %d", domain);
  if (call < 0 || call >= ERIM_CALLS)
    return erim_fail("there is no system call %d", call);
  if (is_locked)
    return erim_fail("this process is locked already");
  policy.owners[call] |= 1 << ERIM_KEY(domain);
  has_reserved = true;
  return 0;
}

// It is apart from this library, since it needs a disassembler.
static bool mend(void) {
  void *mender = dlopen ? dlopen(MENDER, RTLD_NOW) : NULL;
  if (!mender)
    return false;
  void (*mend_all)(void) = dlsym(mender, "erim_mend");
  if (mend_all)
    mend_all();
  dlclose(mender);
  return mend_all;
}

static void name_first(const struct erim_finding *finding, void *text) {
  if (finding->kind >= ERIM_BARE_WRPKRU && !*(char *)text)
    snprintf(text, FILENAME_MAX, "%s at %#lx in '%s'",
             erim_describe(finding->kind), finding->address, finding->mapping);
}

static int explain_refusal(bool could_mend) {
  char place[FILENAME_MAX] = "";
  erim_inspect(0, name_first, place);
  if (*place)
    erim_fail("this process has %s%s", place,
              could_mend ? "" : "; install " MENDER ", or use erim-rewrite");
  else
    erim_fail("the security module refuses this process's code; link with "
              "-pie, and see the kernel's log");
  errno = EACCES;
  return -1;
}

static int explain(void) {
  switch (errno) {
  case EINVAL:
    return erim_fail("this kernel has no security module for ERIM, and nothing "
                     "traces this program; start it with erim-run");
  case EALREADY:
    return erim_fail("this process is locked already");
  case EBUSY:
    return erim_fail("lock the process before it starts a thread");
  case EACCES:
    return erim_fail("this process has unsafe code; erim-run has said where");
  case EPERM:
    return erim_fail("a process under a debugger cannot be locked");
  case EOPNOTSUPP:
    return erim_fail("lock the process before it uses io_uring, perf events, "
                     "an LDT or syscall user dispatch");
  case ENOSYS:
    return erim_fail("this kernel has no mseal, which came with Linux 6.10");
  default:
    return erim_fail("cannot lock this process: %m");
  }
}

static int lock_by_module(void) {
  policy.start = ERIM_BASE(0);
  policy.end = ERIM_BASE(ERIM_DOMAINS);
  for (int domain = 0; domain < ERIM_DOMAINS; domain++)
    *(domain < ERIM_READABLE_0 ? &policy.secret_keys : &policy.readable_keys) |=
        1 << ERIM_KEY(domain);
  erim_list_forms(ERIM_OUTSIDE, policy.forms);
  // The kernel tests for threads before it looks at the policy.
  if (prctl(PR_ERIM_MODULE, &(struct erim_policy){0}, 0, 0, 0) &&
      errno != ERANGE)
    return errno == EACCES ? erim_fail("this process's personality makes all "
                                       "readable memory executable")
                           : explain();
  bool could_mend = mend();
  if (!prctl(PR_ERIM_MODULE, &policy, 0, 0, 0))
    return 0;
  return errno == EACCES ? explain_refusal(could_mend) : explain();
}

static int lock_by_tracer(void) {
  if (has_reserved)
    return erim_fail("erim_reserve() needs the security module; without it, "
                     "give the calls to erim-run --reserve");
  return prctl(PR_ERIM_LOCK, 0, 0, 0, 0) ? explain() : 0;
}

int erim_lock(void) {
  bool has_module = !prctl(PR_ERIM_MODULE, 0, 0, 0, 0);
  int result = has_module ? lock_by_module() : lock_by_tracer();
  is_locked |= !result;
  return result;
}
