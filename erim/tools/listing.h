// SPDX-License-Identifier: MIT
// Which bytes of a file are instructions. Its unwinding tables, which even a
// stripped file has, give the bounds of its functions.
#ifndef ERIM_LISTING_H
#define ERIM_LISTING_H

#include "elf_file.h"

#include <Zydis/Zydis.h>

struct instruction {
  uint64_t address;
  const uint8_t *bytes;
  ZydisDecodedInstruction form;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

struct range {
  uint64_t start, size;
  bool has_landing_pads;
};

// A function's bounds, and its instructions near some address.
struct function {
  struct range range;
  struct instruction *first, *end;
};

size_t count_functions(const struct elf_file *file);
// Empty if the entry is damaged.
struct range range_of(const struct elf_file *file, size_t number);
bool decode(const struct elf_file *file, uint64_t address, struct range range,
            struct instruction *one);

// Returns NULL, or why there is none. Free function->first in either case.
const char *function_around(const struct elf_file *file, uint64_t address,
                            struct function *function);

uint64_t end_of(const struct instruction *one);
bool is_direct_branch(const struct instruction *one);
bool is_branch(const struct instruction *one);
uint64_t target_of(const struct instruction *one);

#endif
