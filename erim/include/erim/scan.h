// SPDX-License-Identifier: MIT
// Finds the bytes that can write PKRU: wrpkru and xrstor, at any offset.
#ifndef ERIM_SCAN_H
#define ERIM_SCAN_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum erim_kind {
  // Safe anywhere: a gate's way out, or an instruction with its guard.
  ERIM_EXIT,
  ERIM_GUARDED_WRPKRU,
  ERIM_GUARDED_XRSTOR,
  // Safe only if trusted code follows.
  ERIM_ENTRANCE,
  // Unsafe, as are all that follow.
  ERIM_BARE_WRPKRU,
  ERIM_BARE_XRSTOR,
  // Executable memory that is writable or shared. Its offset is its start.
  ERIM_CHANGEABLE,
};

const char *erim_describe(enum erim_kind kind);

// The offset of the first sequence at or after `from`, or `size`.
size_t erim_find(const void *code, size_t size, size_t from);

// What the sequence at `offset` is, if `code` runs at `address`.
enum erim_kind erim_judge(const void *code, size_t size, size_t offset,
                          uintptr_t address);

struct erim_finding {
  enum erim_kind kind;
  uintptr_t address;
  // As in /proc/PID/maps. It lasts only for the call.
  const char *mapping;
};

typedef void erim_reporter(const struct erim_finding *finding, void *context);

// Scans all executable memory of a process (0 for this one), and passes each
// finding to `report` unless that is NULL. Returns how many are unsafe, or -1
// with a reason in erim_error().
long erim_inspect(pid_t process, erim_reporter *report, void *context);

#ifdef __cplusplus
}
#endif
#endif
