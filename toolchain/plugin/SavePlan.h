// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Decides where a function puts %r10 on the shadow, and where it takes it back.

#ifndef ISKIOS_SAVEPLAN_H
#define ISKIOS_SAVEPLAN_H

#include "Frame.h"

namespace iskios {

struct ShadowAccess {
  llvm::MachineBasicBlock *Block;
  /// It goes before this instruction, or with none at the block's end.
  llvm::MachineInstr *Next;
  /// Words that have been pushed since the slot's own was counted from %rsp.
  int Pushed = 0;
  /// Otherwise it is a save.
  bool IsReload = false;

  llvm::MachineBasicBlock::iterator place() const {
    return Next ? llvm::MachineBasicBlock::iterator(Next) : Block->end();
  }
};

/// In the order of the code.
using SavePlan = llvm::SmallVector<ShadowAccess>;

/// The way of the 2021 paper: a save before each call, and a reload after it.
SavePlan planEachCall(llvm::ArrayRef<llvm::MachineInstr *> Calls);

/// The way of the 2019 paper: a save on entry, and a reload at each way out.
SavePlan planOnEntry(llvm::MachineFunction &MF);

/// One save on each path that calls. May add empty blocks to the function.
/// \p ShutPKRU is the low half of PKRU that a save expects to find.
SavePlan planOnce(llvm::MachineFunction &MF, Frame &Stack, uint16_t ShutPKRU);

} // namespace iskios

#endif
