// SPDX-License-Identifier: MIT
// A plugin cannot read registers, and a protected kernel does not return by
// ret. So the address that a call or a pop accesses stands in for %rsp, which
// also follows switches of the stack, and a return is a block that starts
// where the innermost call ends.
#include "stacks.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BUCKET_BITS = 20, PAGE_BITS = 12, MAX_DEPTH = 256 };

// A call or a block, under the chain of calls that led to it.
struct node {
  struct node *parent, *next_in_bucket, *next_charged;
  uint64_t address;
  struct counts counts;
  struct stack *stack; // Only for the children of pages.
};

struct stack {
  size_t depth;
  struct frame {
    uint64_t slot, return_address;
    struct node *node;
  } frames[MAX_DEPTH];
};

static struct node *buckets[1 << BUCKET_BITS];
static struct node root, pages, *current, *charged;
static struct stack *stack;
static const struct counts *totals;
static struct counts settled;
static FILE *out;
// QEMU 7.2 leaves a callback in place for the accesses of later helpers, such
// as the pushes of an interrupt. So each instruction allows its own one access.
static uint64_t access_due;

static void *allocate(size_t size) {
  void *memory = calloc(1, size);
  if (!memory) {
    perror("counter: error: cannot keep the stacks");
    exit(1);
  }
  return memory;
}

static struct node *child(struct node *parent, uint64_t address) {
  uint64_t hash = ((uintptr_t)parent * 31 + address) * 0x9e3779b97f4a7c15;
  struct node **link = &buckets[hash >> (64 - BUCKET_BITS)];
  while (*link && ((*link)->parent != parent || (*link)->address != address))
    link = &(*link)->next_in_bucket;
  if (!*link) {
    *link = allocate(sizeof(**link));
    (*link)->parent = parent;
    (*link)->address = address;
  }
  return *link;
}

static struct frame *innermost(void) {
  return stack && stack->depth ? &stack->frames[stack->depth - 1] : NULL;
}

static struct node *callers(void) {
  return innermost() ? innermost()->node : &root;
}

// Stacks grow downward, and guard pages keep them apart.
static struct stack *stack_at(uint64_t address) {
  struct node *page = child(&pages, address >> PAGE_BITS);
  if (!page->stack)
    page->stack = child(&pages, page->address + 1)->stack;
  if (!page->stack)
    page->stack = allocate(sizeof(*page->stack));
  return page->stack;
}

static void unwind_through(uint64_t address) {
  stack = stack_at(address);
  while (innermost() && innermost()->slot <= address)
    stack->depth--;
}

static void on_pop(unsigned cpu, uint32_t access, uint64_t address,
                   void *unused) {
  (void)cpu, (void)access, (void)unused;
  if (access_due)
    unwind_through(address);
  access_due = 0;
}

static void on_call(unsigned cpu, uint32_t access, uint64_t slot, void *end) {
  (void)cpu;
  // A call through memory also loads its target.
  if (!access_due || !qemu_plugin_mem_is_store(access))
    return;
  access_due = 0;
  unwind_through(slot);
  // Its last byte, since a call may be the end of its function.
  struct node *node = child(callers(), (uintptr_t)end - 1);
  if (stack->depth < MAX_DEPTH)
    stack->frames[stack->depth++] = (struct frame){slot, (uintptr_t)end, node};
}

static void settle(void) {
  if (current && totals->instructions != settled.instructions) {
    if (!current->counts.instructions) {
      current->next_charged = charged;
      charged = current;
    }
    current->counts.instructions += totals->instructions - settled.instructions;
    current->counts.wrpkrus += totals->wrpkrus - settled.wrpkrus;
  }
  settled = *totals;
}

static void on_block(unsigned cpu, void *start) {
  (void)cpu;
  settle();
  if (!start)
    stack = NULL;
  else if (innermost() && innermost()->return_address == (uintptr_t)start)
    stack->depth--;
  current = child(callers(), (uintptr_t)start);
}

static void watch_stack_access(struct instruction *insn) {
  const unsigned char *code = qemu_plugin_insn_data(insn);
  size_t size = qemu_plugin_insn_size(insn);
  uintptr_t end = qemu_plugin_insn_vaddr(insn) + size;
  // REX, and the prefixes with which Linux pads a patched call.
  while (size > 1 &&
         (*code >> 4 == 4 || *code == 0x2e || *code == 0x3e || *code == 0x67))
    code++, size--;
  bool is_call =
      *code == 0xe8 || (size > 1 && *code == 0xff && (code[1] >> 3 & 7) == 2);
  bool is_pop = (*code & ~7) == 0x58;
  if (!is_call && !is_pop)
    return;
  qemu_plugin_register_vcpu_insn_exec_inline(insn, INLINE_ADD_U64, &access_due,
                                             1);
  qemu_plugin_register_vcpu_mem_cb(insn, is_call ? on_call : on_pop,
                                   CALLBACK_NO_REGISTERS, LOADS_AND_STORES,
                                   (void *)end);
}

void stacks_start(const struct counts *running, FILE *log) {
  totals = running;
  out = log;
}

void stacks_instrument(struct block *block) {
  if (!out)
    return;
  uintptr_t start = qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(block, 0));
  bool in_kernel = (intptr_t)start < 0;
  qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, CALLBACK_NO_REGISTERS,
                                       in_kernel ? (void *)start : NULL);
  for (size_t i = 0; in_kernel && i < qemu_plugin_tb_n_insns(block); i++)
    watch_stack_access(qemu_plugin_tb_get_insn(block, i));
}

void stacks_write(void) {
  if (!out)
    return;
  for (settle(); charged; charged = charged->next_charged) {
    fprintf(out, "%" PRIu64 " %" PRIu64, charged->counts.instructions,
            charged->counts.wrpkrus);
    for (struct node *node = charged; node != &root; node = node->parent)
      fprintf(out, " %" PRIx64, node->address);
    fputc('\n', out);
    charged->counts = (struct counts){0};
  }
  fputs("-\n", out);
  fflush(out);
}
