// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// LLVM does not install the X86 target's headers, so opcodes and registers are
// looked up by name.

#ifndef ISKIOS_X86NAMES_H
#define ISKIOS_X86NAMES_H

#include "llvm/MC/MCRegister.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

// clang-format off
#define ISKIOS_OPCODES(X)                                                      \
  X(ADD64ri32) X(ADD64ri8) X(AND64ri32) X(BT64ri8) X(CALL64m) X(CALL64pcrel32) \
  X(CALL64r) X(CMP16ri) X(CMP64mr) X(JCC_1) X(JMP64m) X(JMP64r) X(LEA64r)      \
  X(MOV16ri) X(MOV64mr) X(MOV64rd) X(MOV64rm) X(MOV64rr) X(MOV64rs) X(POP64r)  \
  X(PUSH64i32) X(PUSH64r) X(PUSH64rmm) X(RDPKRUr) X(RET64) X(SUB64ri32)        \
  X(TAILJMPd64) X(TAILJMPd64_CC) X(TAILJMPm64) X(TAILJMPr64) X(TEST8ri)        \
  X(TRAP) X(WRPKRUr) X(XOR32ri) X(XOR32rr)
#define ISKIOS_REGISTERS(X)                                                    \
  X(AX) X(CL) X(CS) X(DR3) X(EAX) X(ECX) X(EFLAGS) X(R10) X(R11) X(R11D)       \
  X(RAX) X(RBP) X(RCX) X(RDX) X(RIP) X(RSP)
// clang-format on

namespace iskios {

/// The processor's own encoding of a conditional jump's condition.
enum class Condition { Below = 2, Equal = 4, NotEqual = 5 };

/// Base, scale, index, displacement and segment.
constexpr unsigned MemoryOperandCount = 5;

struct X86Names {
#define ISKIOS_OPCODE(Name) unsigned Name;
  ISKIOS_OPCODES(ISKIOS_OPCODE)
#undef ISKIOS_OPCODE
#define ISKIOS_REGISTER(Name) llvm::MCRegister Name;
  ISKIOS_REGISTERS(ISKIOS_REGISTER)
#undef ISKIOS_REGISTER

  static const X86Names &get(const llvm::MachineFunction &MF);
};

} // namespace iskios

#endif
