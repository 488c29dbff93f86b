// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes one range check.

#ifndef ISKIOS_CHECKWRITER_H
#define ISKIOS_CHECKWRITER_H

#include "CheckPlan.h"
#include "KrxPasses.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

namespace iskios {

class CheckWriter {
public:
  /// \p Live holds the registers that are live before \p Next.
  CheckWriter(llvm::MachineBasicBlock &Block,
              llvm::MachineBasicBlock::iterator Next,
              const llvm::LivePhysRegs &Live, const Registers &Trusted,
              RangeCheckOptions Options);

  void check(Address From);

private:
  llvm::MachineInstrBuilder add(unsigned Opcode);
  void assemble(const std::string &Text);
  llvm::MCRegister freeRegister(const Address &From, bool MayBeLive) const;
  void compute(llvm::MCRegister Result, const Address &From);
  Address withoutSegment(Address From, llvm::MCRegister Scratch);
  bool checksInPlace(const Address &From) const;
  void compare(const Address &From);

  llvm::MachineBasicBlock &Block;
  llvm::MachineBasicBlock::iterator Next;
  const llvm::LivePhysRegs &Live;
  const Registers &Trusted;
  RangeCheckOptions Options;
  llvm::MachineFunction &MF;
};

/// Whether bndcu() can name the displacement.
bool suitsBndcu(const Address &From);

/// "bndcu <From>, %bnd0" as directives, since LLVM has dropped MPX.
std::string bndcu(const Address &From, const llvm::MachineFunction &MF);

} // namespace iskios

#endif
