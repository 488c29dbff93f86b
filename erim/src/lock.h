// SPDX-License-Identifier: MIT
// How the library asks whatever intercepts its system calls.
#ifndef ERIM_LOCK_H
#define ERIM_LOCK_H

// An option of prctl: "ERIM". Linux itself answers EINVAL.
enum { PR_ERIM_LOCK = 0x4552494d };

#endif
