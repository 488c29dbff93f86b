// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// How a decoy gets from a caller to its place beside the return address.

#ifndef ISKIOS_DECOYCARRIERS_H
#define ISKIOS_DECOYCARRIERS_H

#include "llvm/CodeGen/MachineFunction.h"

namespace iskios {

struct DecoyCarrier {
  void (*Pass)(llvm::MachineInstr &Call, llvm::MCSymbol *Tripwire);
  void (*Store)(llvm::MachineFunction &MF, bool IsBelow);
  /// Before a return, or a tail call, which hands the decoy on.
  void (*Remove)(llvm::MachineInstr &Exit, bool IsBelow);
};

extern const DecoyCarrier DecoyInR11, DecoyOnStack;

} // namespace iskios

#endif
