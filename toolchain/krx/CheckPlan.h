// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Chooses the reads that get a range check.

#ifndef ISKIOS_CHECKPLAN_H
#define ISKIOS_CHECKPLAN_H

#include "Reads.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallSet.h"

namespace iskios {

using Addresses = llvm::SmallVector<Address, 1>;
using Registers = llvm::SmallSet<unsigned, 16>;

struct CheckPlan {
  llvm::DenseMap<const llvm::MachineInstr *, Addresses> Before;
  /// On the way into a loop, and before the block's jump if it has one.
  llvm::DenseMap<const llvm::MachineBasicBlock *, Addresses> AtEnd;
  /// A check must not spill these: they could come back changed.
  llvm::DenseMap<const llvm::MachineBasicBlock *, Registers> Trusted;
};

CheckPlan planEveryRead(llvm::MachineFunction &MF);

/// May add empty blocks to the function.
CheckPlan planMerged(llvm::MachineFunction &MF);

} // namespace iskios

#endif
