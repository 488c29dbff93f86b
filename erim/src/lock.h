// SPDX-License-Identifier: MIT
// How the library asks whatever intercepts its system calls.
#ifndef ERIM_LOCK_H
#define ERIM_LOCK_H

// Options of prctl, for erim-run and for the security module. Linux itself
// answers EINVAL.
enum { PR_ERIM_LOCK = 0x4552494d, PR_ERIM_MODULE = 0x45524d4d };

#endif
