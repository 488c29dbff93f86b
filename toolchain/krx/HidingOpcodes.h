// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the passes that hide code and return addresses need beyond X86Names.

#ifndef ISKIOS_HIDINGOPCODES_H
#define ISKIOS_HIDINGOPCODES_H

#include "llvm/CodeGen/MachineInstrBuilder.h"

namespace iskios {

struct HidingOpcodes {
  unsigned INT3, MOV64mi32, PLEA64r, POP64rmm, XOR64mr;

  static const HidingOpcodes &get(const llvm::MachineFunction &MF);
};

/// Starts an instruction before \p Next.
llvm::MachineInstrBuilder emitBefore(llvm::MachineBasicBlock &Block,
                                     llvm::MachineBasicBlock::iterator Next,
                                     unsigned Opcode);

inline llvm::MachineInstrBuilder emitBefore(llvm::MachineInstr &Next,
                                            unsigned Opcode) {
  return emitBefore(*Next.getParent(), Next, Opcode);
}

/// Ends the function with a block of int3 that nothing leads to.
llvm::MachineBasicBlock &appendPhantom(llvm::MachineFunction &MF,
                                       unsigned Traps);

bool isPhantom(const llvm::MachineBasicBlock &Block);

} // namespace iskios

#endif
