// SPDX-License-Identifier: MIT
#include "mapping_calls.h"

#include "../tools/elf_file.h"
#include "code.h"
#include "options.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>

static void after_mremap(struct task *task, const registers *call) {
  (void)task, (void)call;
}

// Moved code would have new seams.
static void before_mremap(struct task *task, const registers *call) {
  struct memory memory;
  struct span old = pages_of(call->rdi, call->rsi ?: 1);
  int result = open_memory(task, &memory);
  if (result || has_code(&memory, old) || touches(&task->space->deferred, old))
    skip(task, result ?: -EPERM);
  else
    run_alone(task, after_mremap);
  close_memory(&memory);
}

static int make_code(struct task *task, struct span span, int rights) {
  if (!options.on_demand)
    return admit(task, span, rights);
  int result = INJECT(task, SYS_mprotect, span.start, size_of(span), PROT_READ);
  if (!result)
    include(&task->space->deferred, span);
  return result;
}

static void after_mmap(struct task *task, const registers *call) {
  registers now = registers_of(task);
  now.rdx = call->rdx;
  struct span span = pages_of(now.rax, call->rsi);
  int result = (long)now.rax < 0 ? 0 : make_code(task, span, call->rdx);
  if (result) {
    INJECT(task, SYS_munmap, span.start, size_of(span));
    now.rax = result;
  }
  set_registers(task, now);
}

static void before_mmap(struct task *task, registers call) {
  if (call.rdx & PROT_WRITE || (call.r10 & MAP_TYPE) != MAP_PRIVATE) {
    skip(task, -EACCES);
  } else if (!(call.r10 & MAP_ANONYMOUS)) { // Zeros are safe beside anything.
    call.rdx = PROT_READ;
    set_registers(task, call);
    run_alone(task, after_mmap);
  }
}

static void instead_of_mprotect(struct task *task, const registers *call) {
  set_result(task, make_code(task, pages_of(call->rdi, call->rsi), call->rdx));
}

static void before_mprotect(struct task *task, const registers *call) {
  struct span span = pages_of(call->rdi, call->rsi);
  bool has_key = (int)call->orig_rax == SYS_pkey_mprotect && (int)call->r10 > 0;
  if (call->rdx & ~(PROT_READ | PROT_EXEC) || has_key)
    skip(task, -EACCES);
  else if (call->rdi % PAGE)
    skip(task, -EINVAL);
  else if (span.end <= span.start)
    skip(task, call->rsi ? -ENOMEM : 0);
  else
    run_instead(task, instead_of_mprotect);
}

static void after_replacing(struct task *task, const registers *call) {
  if ((long)registers_of(task).rax >= 0)
    exclude(&task->space->deferred, pages_of(call->rdi, call->rsi));
}

void before_mapping_call(struct task *task, const registers *call) {
  int number = call->orig_rax;
  bool protects = number == SYS_mprotect || number == SYS_pkey_mprotect;
  bool replaces = protects || number == SYS_munmap ||
                  (number == SYS_mmap && call->r10 & MAP_FIXED);
  // What follows may put another sequel in its place.
  if (replaces &&
      touches(&task->space->deferred, pages_of(call->rdi, call->rsi)))
    run_alone(task, after_replacing);

  if (protects && call->rdx & PROT_EXEC)
    before_mprotect(task, call);
  else if (number == SYS_mmap && call->rdx & PROT_EXEC)
    before_mmap(task, *call);
  else if (number == SYS_mremap)
    before_mremap(task, call);
}
