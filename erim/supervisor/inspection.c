// SPDX-License-Identifier: MIT
#include "inspection.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 2 };

// Code below 4 GiB can also run in 32-bit mode, where an xrstor has another
// length, and the trusted code behind an entrance another meaning.
static bool is_safe(const struct memory *memory, enum erim_kind kind,
                    uintptr_t address) {
  if (kind == ERIM_EXIT || kind == ERIM_GUARDED_WRPKRU)
    return true;
  return address > UINT32_MAX &&
         (kind == ERIM_GUARDED_XRSTOR ||
          (kind == ERIM_ENTRANCE && !is_locked(memory->task)));
}

// `own` holds the span's side of the seam.
static struct erim_finding at_seam(const struct memory *memory, uintptr_t seam,
                                   const uint8_t *own, bool is_start) {
  uint8_t bytes[2 * SIDE];
  uintptr_t other = is_start ? seam - SIDE : seam;
  if (!has_code(memory, (struct span){other, other + SIDE}))
    return (struct erim_finding){0};
  if (pread(memory->descriptor, bytes + (is_start ? 0 : SIDE), SIDE, other) !=
      SIDE)
    return (struct erim_finding){ERIM_CHANGEABLE, other, NULL};
  memcpy(bytes + (is_start ? SIDE : 0), own, SIDE);
  size_t at = erim_find(bytes, sizeof bytes, 0);
  if (at == sizeof bytes)
    return (struct erim_finding){0};
  return (struct erim_finding){erim_judge(bytes, sizeof bytes, at, 0),
                               seam - SIDE + at, NULL};
}

struct erim_finding first_unsafe(const struct memory *memory, struct span span,
                                 const uint8_t *bytes, uintptr_t from) {
  struct erim_finding seam = at_seam(memory, span.start, bytes, true);
  if (seam.address && seam.address >= from)
    return seam;
  size_t size = size_of(span), at = from > span.start ? from - span.start : 0;
  for (; (at = erim_find(bytes, size, at)) < size; at++) {
    enum erim_kind kind = erim_judge(bytes, size, at, span.start);
    if (!is_safe(memory, kind, span.start + at))
      return (struct erim_finding){kind, span.start + at, NULL};
  }
  seam = at_seam(memory, span.end, bytes + size - SIDE, false);
  return seam.address >= from ? seam : (struct erim_finding){0};
}

int refuse_code(const struct memory *memory, struct erim_finding finding) {
  const struct mapping *mapping = mapping_at(memory, finding.address);
  const char *remark = finding.kind > ERIM_ENTRANCE ? ""
                       : finding.address > UINT32_MAX
                           ? " that came after erim_lock()"
                           : " below 4 GiB; link with -pie";
  if (mapping && mapping->inode)
    tell(memory->task, "%s: offset 0x%lx: %s%s", mapping->name,
         finding.address - mapping->span.start + mapping->offset,
         erim_describe(finding.kind), remark);
  else
    tell(memory->task, "address 0x%lx: %s%s", finding.address,
         erim_describe(finding.kind), remark);
  return -EACCES;
}
