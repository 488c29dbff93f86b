// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What the passes that hide code and return addresses need beyond X86Names.

#ifndef ISKIOS_HIDINGOPCODES_H
#define ISKIOS_HIDINGOPCODES_H

#include "llvm/CodeGen/MachineInstrBuilder.h"

namespace iskios {

/// Each is that for the target's word, on x86-64 or i386.
struct HidingOpcodes {
  bool Is32Bit;
  int WordSize;
  llvm::MCRegister StackPointer;
  /// The registers that a callee may overwrite, the likeliest to be free first.
  llvm::SmallVector<llvm::MCRegister> Scratch;
  unsigned INT3, AddImmediate, Load, StoreImmediate, XorMemory, Push, Pop,
      PushMemory, PopMemory, SaveBasePointer, Return, TailCall, TailCallIf,
      TailCallRegister, TailCallMemory;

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

/// Appends the operands of the word that lies \p Words above the stack pointer.
const llvm::MachineInstrBuilder &addStackSlot(const llvm::MachineInstrBuilder &,
                                              int Words);

/// Ends the function with a block of int3 that nothing leads to.
llvm::MachineBasicBlock &appendPhantom(llvm::MachineFunction &MF,
                                       unsigned Traps);

bool isPhantom(const llvm::MachineBasicBlock &Block);

} // namespace iskios

#endif
