// SPDX-License-Identifier: MIT
#include "liveness.h"

ZydisRegister whole_of(ZydisRegister part) {
  return ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, part);
}

static bool names(const ZydisDecodedOperand *operand, ZydisRegister whole) {
  if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
    return whole_of(operand->mem.base) == whole ||
           whole_of(operand->mem.index) == whole;
  return operand->type == ZYDIS_OPERAND_TYPE_REGISTER &&
         whole_of(operand->reg.value) == whole;
}

bool uses_register(const struct instruction *one, ZydisRegister whole) {
  for (int i = 0; i < one->form.operand_count; i++)
    if (names(&one->operands[i], whole))
      return true;
  return false;
}

bool is_register_dead(const struct function *function,
                      const struct instruction *after, ZydisRegister whole) {
  const struct instruction *next = after + 1;
  while (next < function->end && !is_branch(next) &&
         !uses_register(next, whole))
    next++;
  if (is_branch(after) || next == function->end)
    return false;
  ZydisMnemonic mnemonic = next->form.mnemonic;
  const ZydisDecodedOperand *to = &next->operands[0];
  return (mnemonic == ZYDIS_MNEMONIC_MOV || mnemonic == ZYDIS_MNEMONIC_LEA) &&
         to->type == ZYDIS_OPERAND_TYPE_REGISTER && to->size >= 32 &&
         names(to, whole) && !names(&next->operands[1], whole);
}

bool are_flags_dead(const struct function *function,
                    const struct instruction *after) {
  for (const struct instruction *next = after + 1; next < function->end; next++)
    switch (next->form.mnemonic) {
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_CMP:
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_TEST:
      return true;
    default:
      if (is_branch(next) || next->form.cpu_flags->tested)
        return false;
    }
  return false;
}
