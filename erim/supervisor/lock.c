// SPDX-License-Identifier: MIT
// The inspection at the start. mseal then keeps what trusted code depends on
// from being unmapped, moved, discarded or given other rights or keys.
#include "../tools/elf_file.h"
#include "code.h"
#include "inspection.h"
#include "mend.h"
#include "options.h"
#include "tracee.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/syscall.h>

int seal(struct task *task, struct span span) {
  return INJECT(task, SYS_MSEAL, span.start, size_of(span), 0);
}

// The constants and the relocated tables of a file with code.
static bool is_constant(const struct memory *memory,
                        const struct mapping *mapping) {
  if (mapping->rights != PROT_READ || !mapping->inode || mapping->is_shared)
    return false;
  FOR_EACH_MAPPING(each, memory) {
    if (each->rights & PROT_EXEC && each->inode == mapping->inode)
      return true;
  }
  return false;
}

// Such a page may hold only data. If it does run, its fault gives the reason.
static int withhold(const struct memory *memory, struct span span,
                    struct erim_finding unsafe) {
  if (!options.on_demand || unsafe.kind == ERIM_ENTRANCE)
    return refuse_code(memory, unsafe);
  struct span page =
      pages_of(unsafe.address < span.start ? span.start : unsafe.address, 1);
  include(&memory->task->space->deferred, page);
  return INJECT(memory->task, SYS_mprotect, page.start, PAGE, PROT_READ);
}

static int freeze(const struct memory *memory, const struct mapping *mapping,
                  uint8_t *bytes) {
  struct span span = mapping->span;
  bool is_code = mapping->rights & PROT_EXEC;
  if (is_code && (mapping->rights & PROT_WRITE || mapping->is_shared))
    return refuse_code(
        memory, (struct erim_finding){ERIM_CHANGEABLE, span.start, NULL});
  int result = 0;
  if (is_code && first_unsafe(memory, span, bytes, 0).address)
    result = seal(memory->task, mend(memory, mapping, bytes));
  if (!result && strcmp(mapping->name, "[vdso]"))
    result = replace(memory, span, bytes, mapping->rights);
  for (struct erim_finding unsafe = {0}; is_code && !result;) {
    unsafe = first_unsafe(memory, span, bytes, unsafe.address + 1);
    if (!unsafe.address)
      break;
    result = withhold(memory, span, unsafe);
  }
  return result ?: seal(memory->task, span);
}

static int lock_mapping(const struct memory *memory,
                        const struct mapping *mapping) {
  if (!(mapping->rights & PROT_EXEC) && !is_constant(memory, mapping))
    return erim_is_outside((void *)mapping->span.start, size_of(mapping->span))
               ? 0
               : seal(memory->task, mapping->span);
  uint8_t *bytes = copy_of(memory, mapping->span);
  int result = bytes ? freeze(memory, mapping, bytes) : -ENOMEM;
  free(bytes);
  return result;
}

static int check_process(struct task *task) {
  if (is_locked(task))
    return -EALREADY;
  for (struct task *each = tasks; each; each = each->next)
    if (each != task && each->space == task->space && each->state < ENDING)
      return -EBUSY;
  if (INJECT(task, SYS_personality, UINT32_MAX) & READ_IMPLIES_EXEC) {
    tell(task, "its personality makes all readable memory executable");
    return -EACCES;
  }
  // A kernel without mseal says so before anything has changed.
  return seal(task, (struct span){0});
}

int lock(struct task *task) {
  enum { CALL_SIZE = 2 };
  int result = check_process(task);
  if (result)
    return result;
  struct memory memory;
  result = open_memory(task, &memory);
  FOR_EACH_MAPPING(each, &memory) {
    result = result ?: lock_mapping(&memory, each);
  }
  close_memory(&memory);
  if (!result)
    task->space->call_site = registers_of(task).rip - CALL_SIZE;
  return result;
}
