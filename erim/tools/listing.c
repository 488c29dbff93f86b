// SPDX-License-Identifier: MIT
#include "listing.h"

#include <stdlib.h>
#include <string.h>

// How many bytes of code to either side can matter to a patch.
enum { NEAR = 128 };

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

size_t count_functions(const struct elf_file *file) {
  int32_t count;
  index_of(file, &count);
  return count;
}

struct range range_of(const struct elf_file *file, size_t number) {
  int32_t count, start, entry, own_start, size, more;
  uint64_t index = index_of(file, &count);
  if (read_word(file, index + 12 + 8 * number, &start) &&
      read_word(file, index + 16 + 8 * number, &entry) &&
      read_word(file, index + entry + 8, &own_start) &&
      read_word(file, index + entry + 12, &size) &&
      read_word(file, index + entry + 16, &more) &&
      (int64_t)entry + 8 + own_start == start && size > 0 &&
      bytes_at(file, index + start, size))
    return (struct range){index + start, size, more & 0xff};
  return (struct range){0};
}

bool decode(const struct elf_file *file, uint64_t address, struct range range,
            struct instruction *one) {
  ZydisDecoder decoder;
  size_t left = range.start + range.size - address;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  one->address = address;
  one->bytes = bytes_at(file, address, left);
  return one->bytes &&
         ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, one->bytes, left,
                                             &one->form, one->operands));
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
  return one->form.mnemonic == ZYDIS_MNEMONIC_UD2 ||
         one->form.mnemonic == ZYDIS_MNEMONIC_INT3;
}

uint64_t target_of(const struct instruction *one) {
  return end_of(one) + one->form.raw.imm[0].value.s;
}

const char *function_around(const struct elf_file *file, uint64_t address,
                            struct function *function) {
  struct instruction *near = resized(NULL, 2 * NEAR * sizeof *near), one;
  struct range range = {0};
  size_t count = count_functions(file);
  for (size_t i = 0; i < count && address - range.start >= range.size; i++)
    range = range_of(file, i);
  *function = (struct function){range, near, near};
  if (address - range.start >= range.size)
    return "it lies in no function of the unwinding tables, and may be data";

  for (uint64_t at = range.start; at - range.start < range.size;
       at = end_of(&one)) {
    if (!decode(file, at, range, &one))
      return "its function holds bytes that are no instruction";
    if (at - address + NEAR < 2 * NEAR)
      *function->end++ = one;
  }
  return NULL;
}
