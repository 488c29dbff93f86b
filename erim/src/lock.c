// SPDX-License-Identifier: MIT
#include "lock.h"

#include "error.h"

#include <erim.h>
#include <errno.h>
#include <sys/prctl.h>

int erim_lock(void) {
  if (!prctl(PR_ERIM_LOCK, 0, 0, 0, 0))
    return 0;
  switch (errno) {
  case EINVAL:
    return erim_fail("nothing intercepts this program's system calls; start "
                     "it with erim-run");
  case EALREADY:
    return erim_fail("this process is locked already");
  case EBUSY:
    return erim_fail("lock the process before it starts a thread");
  case EACCES:
    return erim_fail("this process has unsafe code; erim-run has said where");
  case ENOSYS:
    return erim_fail("this kernel has no mseal, which came with Linux 6.10");
  default:
    return erim_fail("cannot lock this process: %m");
  }
}
