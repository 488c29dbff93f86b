// SPDX-License-Identifier: MIT
#include "references.h"

struct addresses {
  uint64_t *all;
  size_t count;
};

// The last are where functions with an indirect jump lie, and where they branch
// to, since their cold parts are functions of their own.
static struct addresses entered, accessed, near_switches;

static void add(struct addresses *list, uint64_t address) {
  if (!(list->count & (list->count + 1)))
    list->all = resized(list->all, 2 * (list->count + 1) * sizeof address);
  list->all[list->count++] = address;
}

static bool has_any(struct addresses list, uint64_t start, uint64_t size) {
  while (list.count && list.all[list.count - 1] - start >= size)
    list.count--;
  return list.count;
}

static void note_operands(const struct instruction *one) {
  for (int i = 0; i < one->form.operand_count_visible; i++) {
    const ZydisDecodedOperand *each = &one->operands[i];
    if (each->type == ZYDIS_OPERAND_TYPE_MEMORY &&
        each->mem.base == ZYDIS_REGISTER_RIP)
      add(one->form.mnemonic == ZYDIS_MNEMONIC_LEA ? &entered : &accessed,
          end_of(one) + each->mem.disp.value);
  }
}

static void note_function(const struct elf_file *file, struct range range) {
  struct instruction one;
  size_t before = near_switches.count;
  bool jumps_indirectly = false;
  add(&near_switches, range.start);
  for (uint64_t at = range.start;
       at - range.start < range.size && decode(file, at, range, &one);
       at = end_of(&one)) {
    note_operands(&one);
    if (!is_direct_branch(&one)) {
      jumps_indirectly |= one.form.mnemonic == ZYDIS_MNEMONIC_JMP;
      continue;
    }
    add(&entered, target_of(&one));
    if (one.form.mnemonic != ZYDIS_MNEMONIC_CALL)
      add(&near_switches, target_of(&one));
  }
  if (!jumps_indirectly)
    near_switches.count = before;
}

void collect_references(const struct elf_file *file) {
  entered.count = accessed.count = near_switches.count = 0;
  for (size_t i = count_functions(file); i--;)
    note_function(file, range_of(file, i));
}

bool is_entered(uint64_t start, uint64_t size) {
  return has_any(entered, start, size);
}

bool has_unknown_entries(struct range function) {
  return function.has_landing_pads ||
         has_any(near_switches, function.start, function.size);
}

bool holds_data(struct range function) {
  return has_any(accessed, function.start, function.size);
}
