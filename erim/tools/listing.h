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

struct function {
  struct instruction *first, *end;
  bool jumps_indirectly;
};

// Returns NULL, or why there is none. Free function->first in either case.
const char *function_around(const struct elf_file *file, uint64_t address,
                            struct function *function);

// Notes where the file's direct branches lead. Call it before any change.
void collect_targets(const struct elf_file *file);
bool is_target(uint64_t address);

uint64_t end_of(const struct instruction *one);
bool is_direct_branch(const struct instruction *one);
bool is_branch(const struct instruction *one);
uint64_t target_of(const struct instruction *one);

#endif
