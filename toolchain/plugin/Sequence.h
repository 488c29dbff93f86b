// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Inserts code that has branches of its own before an instruction.

#ifndef ISKIOS_SEQUENCE_H
#define ISKIOS_SEQUENCE_H

#include "X86Names.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

namespace iskios {

class Sequence {
public:
  /// Splits the block so that \p Next starts one. Work through a block from
  /// its end, or the splits take quadratic time.
  Sequence(llvm::MachineBasicBlock &Block,
           llvm::MachineBasicBlock::iterator Next);
  explicit Sequence(llvm::MachineInstr &Next)
      : Sequence(*Next.getParent(), Next) {}
  Sequence(const Sequence &) = delete;
  /// Falls through to the next instruction, and updates liveness.
  ~Sequence();

  /// Whether the code after the sequence needs any part of \p Reg.
  bool isLiveAfter(llvm::MCRegister Reg) const;

  llvm::MachineInstrBuilder add(unsigned Opcode);
  llvm::MachineInstrBuilder add(unsigned Opcode, llvm::MCRegister Result);

  /// Saves a register that is live after the sequence.
  void push(llvm::MCRegister Reg);

  llvm::MachineBasicBlock &newLabel();
  llvm::MachineBasicBlock &endLabel() { return *End; }
  void place(llvm::MachineBasicBlock &Label);
  void jumpIf(Condition When, llvm::MachineBasicBlock &Label);
  /// Jumps over a ud2 when \p Fine holds, and returns the ud2's label.
  llvm::MachineBasicBlock &trapUnless(Condition Fine);

private:
  llvm::MachineFunction &MF;
  const X86Names &X86;
  llvm::DebugLoc Location;
  llvm::MachineBasicBlock *Current;
  llvm::MachineBasicBlock *End;
  llvm::LivePhysRegs LiveAfter;
  llvm::SmallVector<llvm::MachineBasicBlock *> Placed;
};

/// Appends the operands of "Offset(%rsp)".
const llvm::MachineInstrBuilder &addStackWord(const llvm::MachineInstrBuilder &,
                                              int64_t Offset);

/// Puts "lea 1f(%rip), <Reg>" before a call, and the label after it.
void passReturnAddress(llvm::MachineInstr &Call, llvm::MCRegister Reg);

/// Replaces a ret with "add $8, %rsp; jmp *%r10". objtool knows this pair.
void returnThroughR10(llvm::MachineInstr &Return);

} // namespace iskios

#endif
