// SPDX-License-Identifier: MIT
#include "listing.h"

#include <stdlib.h>
#include <string.h>

struct range {
  uint64_t start, size;
};

static uint64_t *targets;
static size_t target_count;

static bool read_word(const struct elf_file *file, uint64_t address,
                      int32_t *word) {
  const uint8_t *bytes = bytes_at(file, address, sizeof *word);
  return bytes && memcpy(word, bytes, sizeof *word);
}

// The address of .eh_frame_hdr, if it has the form that linkers give it.
static uint64_t index_of(const struct elf_file *file, int32_t *count) {
  enum { USUAL_ENCODINGS = 0x3b031b01 };
  for (int i = 0; i < file->header->e_phnum; i++) {
    uint64_t index = file->segments[i].p_vaddr;
    int32_t encodings;
    if (file->segments[i].p_type == PT_GNU_EH_FRAME &&
        read_word(file, index, &encodings) && encodings == USUAL_ENCODINGS &&
        read_word(file, index + 8, count) && *count > 0 &&
        bytes_at(file, index + 12, 8 * (size_t)*count))
      return index;
  }
  *count = 0;
  return 0;
}

static struct range range_of(const struct elf_file *file, uint64_t index,
                             size_t number) {
  int32_t start, entry, own_start, size;
  if (read_word(file, index + 12 + 8 * number, &start) &&
      read_word(file, index + 16 + 8 * number, &entry) &&
      read_word(file, index + entry + 8, &own_start) &&
      read_word(file, index + entry + 12, &size) &&
      (int64_t)entry + 8 + own_start == start && size > 0 &&
      bytes_at(file, index + start, size))
    return (struct range){index + start, size};
  return (struct range){0};
}

static bool decode(const struct elf_file *file, uint64_t address, uint64_t end,
                   struct instruction *one) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  one->address = address;
  one->bytes = bytes_at(file, address, end - address);
  return one->bytes &&
         ZYAN_SUCCESS(ZydisDecoderDecodeFull(
             &decoder, one->bytes, end - address, &one->form, one->operands));
}

uint64_t end_of(const struct instruction *one) {
  return one->address + one->form.length;
}

bool is_direct_branch(const struct instruction *one) {
  return one->form.raw.imm[0].is_relative;
}

bool is_branch(const struct instruction *one) {
  for (int i = 0; i < one->form.operand_count; i++)
    if (one->operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
        one->operands[i].reg.value == ZYDIS_REGISTER_RIP)
      return true;
  return one->form.mnemonic == ZYDIS_MNEMONIC_UD2;
}

uint64_t target_of(const struct instruction *one) {
  return end_of(one) + one->form.raw.imm[0].value.s;
}

const char *function_around(const struct elf_file *file, uint64_t address,
                            struct function *function) {
  *function = (struct function){0};
  struct range range = {0};
  int32_t count;
  uint64_t index = index_of(file, &count);
  for (int32_t i = 0; i < count && address - range.start >= range.size; i++)
    range = range_of(file, index, i);
  if (address - range.start >= range.size)
    return "it lies in no function of the unwinding tables, and may be data";

  size_t length = 0;
  for (uint64_t at = range.start; at < range.start + range.size; length++) {
    if (!(length & (length + 1)))
      function->first =
          resized(function->first, 2 * (length + 1) * sizeof *function->first);
    struct instruction *one = &function->first[length];
    if (!decode(file, at, range.start + range.size, one))
      return "its function holds bytes that are no instruction";
    function->jumps_indirectly |=
        one->form.mnemonic == ZYDIS_MNEMONIC_JMP && !is_direct_branch(one);
    at = end_of(one);
  }
  function->end = function->first + length;
  return NULL;
}

static int compare(const void *left, const void *right) {
  uint64_t one = *(const uint64_t *)left, other = *(const uint64_t *)right;
  return (one > other) - (one < other);
}

void collect_targets(const struct elf_file *file) {
  int32_t count;
  uint64_t index = index_of(file, &count);
  for (int32_t i = 0; i < count; i++) {
    struct range range = range_of(file, index, i);
    struct instruction one;
    uint64_t end = range.start + range.size;
    for (uint64_t at = range.start; at < end && decode(file, at, end, &one);
         at = end_of(&one)) {
      if (!is_direct_branch(&one))
        continue;
      if (!(target_count & (target_count + 1)))
        targets = resized(targets, 2 * (target_count + 1) * sizeof *targets);
      targets[target_count++] = target_of(&one);
    }
  }
  if (targets)
    qsort(targets, target_count, sizeof *targets, compare);
}

bool is_target(uint64_t address) {
  return targets &&
         bsearch(&address, targets, target_count, sizeof *targets, compare);
}
