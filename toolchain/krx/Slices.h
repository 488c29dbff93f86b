// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Cuts a function into slices, which may then stand in any order.

#ifndef ISKIOS_SLICES_H
#define ISKIOS_SLICES_H

#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace iskios {

/// Blocks that fall into one another. None falls out of the last.
using Slice = llvm::SmallVector<llvm::MachineBasicBlock *, 4>;

/// Cuts at the entry and after each call, and then between blocks, coldest
/// first, until the code is in \p Wanted slices or no such cut is left. The
/// entry block, left with just a jump, is in no slice.
llvm::SmallVector<Slice>
cutIntoSlices(llvm::MachineFunction &MF, unsigned Wanted,
              const llvm::MachineBlockFrequencyInfo &Frequencies);

} // namespace iskios

#endif
