// SPDX-License-Identifier: MIT
#include "emit.h"

operand reg(ZydisRegister name) {
  return (operand){.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = name};
}

operand imm(int64_t value) {
  return (operand){.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .imm.s = value};
}

operand mem(ZydisRegister base, int64_t displacement) {
  return (operand){
      .type = ZYDIS_OPERAND_TYPE_MEMORY,
      .mem = {.base = base, .displacement = displacement, .size = 8}};
}

ZydisRegister part_of(ZydisRegister whole, unsigned bits) {
  ZydisRegister first = bits == 64   ? ZYDIS_REGISTER_RAX
                        : bits == 32 ? ZYDIS_REGISTER_EAX
                                     : ZYDIS_REGISTER_AX;
  return first + (whole - ZYDIS_REGISTER_RAX);
}

uint64_t here(const struct code *code) { return code->address + code->size; }

void emit_bytes(struct code *code, const volatile uint8_t *bytes, size_t size) {
  code->bytes = resized(code->bytes, code->size + size);
  while (size--)
    code->bytes[code->size++] = *bytes++;
}

void emit_request(struct code *code, ZydisEncoderRequest request) {
  uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
  ZyanUSize size = sizeof bytes;
  if (ZYAN_SUCCESS(ZydisEncoderEncodeInstructionAbsolute(&request, bytes, &size,
                                                         here(code))))
    emit_bytes(code, bytes, size);
  else
    code->is_broken = true;
}

void emit_operands(struct code *code, ZydisMnemonic mnemonic, size_t count,
                   const operand *operands) {
  ZydisEncoderRequest request = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                 .mnemonic = mnemonic,
                                 .operand_count = count};
  while (count--)
    request.operands[count] = operands[count];
  emit_request(code, request);
}

ZydisEncoderRequest request_for(const struct instruction *one) {
  ZydisEncoderRequest request = {0};
  ZydisEncoderDecodedInstructionToEncoderRequest(
      &one->form, one->operands, one->form.operand_count_visible, &request);
  for (int i = 0; i < request.operand_count; i++) {
    operand *each = &request.operands[i];
    if (each->type == ZYDIS_OPERAND_TYPE_MEMORY &&
        (each->mem.base == ZYDIS_REGISTER_RIP ||
         each->mem.base == ZYDIS_REGISTER_EIP))
      each->mem.displacement += end_of(one);
  }
  if (is_direct_branch(one)) {
    request.operands[0] = imm(target_of(one));
    // Zydis 4.0.0 leaves this prefix out of the distance.
    request.prefixes &= ~ZYDIS_ATTRIB_HAS_BND;
    request.branch_type = ZYDIS_BRANCH_TYPE_NEAR;
    request.branch_width = ZYDIS_BRANCH_WIDTH_32;
  }
  return request;
}

bool is_clean(const struct code *code, size_t from) {
  size_t at = from < 2 ? 0 : from - 2;
  for (; (at = erim_find(code->bytes, code->size, at)) < code->size; at++)
    if (erim_judge(code->bytes, code->size, at, code->address) >=
        ERIM_BARE_WRPKRU)
      return false;
  return !code->is_broken;
}
