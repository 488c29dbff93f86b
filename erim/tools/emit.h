// SPDX-License-Identifier: MIT
// Writes new code, for a segment of its own.
#ifndef ERIM_EMIT_H
#define ERIM_EMIT_H

#include "listing.h"

struct code {
  uint8_t *bytes;
  size_t size;
  uint64_t address;
  // Set when an instruction cannot be encoded.
  bool is_broken;
};

typedef ZydisEncoderOperand operand;

operand reg(ZydisRegister name);
operand imm(int64_t value);
operand mem(ZydisRegister base, int64_t displacement);
// The part of a whole register that has so many bits.
ZydisRegister part_of(ZydisRegister whole, unsigned bits);

uint64_t here(const struct code *code);
void emit_bytes(struct code *code, const volatile uint8_t *bytes, size_t size);
void emit_request(struct code *code, ZydisEncoderRequest request);
void emit_operands(struct code *code, ZydisMnemonic mnemonic, size_t count,
                   const operand *operands);
#define EMIT(code, mnemonic, ...)                                              \
  emit_operands(code, ZYDIS_MNEMONIC_##mnemonic,                               \
                sizeof(operand[]){__VA_ARGS__} / sizeof(operand),              \
                (operand[]){__VA_ARGS__})

// The same instruction, with each relative target as an absolute one.
ZydisEncoderRequest request_for(const struct instruction *one);

// Whether the code from an offset on is whole, and has no unsafe sequence.
bool is_clean(const struct code *code, size_t from);

#endif
