// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The callee-side shadow stack of Gravani et al. (2019, sections 4.3
// and 5.2.1). Its slot is the shadow of the pushed return address.
//
//   f: <body>      =>   f: <save>
//      ret                 <body>
//                          <reload>
//                          ret

#include "ControlFlow.h"
#include "SavePlan.h"

using namespace llvm;
using namespace iskios;

SavePlan iskios::planOnEntry(MachineFunction &MF) {
  MachineBasicBlock &Entry = MF.front();
  MachineBasicBlock::iterator First = startOfBody(MF);
  SavePlan Plan{{&Entry, First == Entry.end() ? nullptr : &*First}};
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      // To LLVM, a tail call is a return too.
      if (MI.isReturn())
        Plan.push_back({&Block, &MI, 0, /*IsReload=*/true});
  return Plan;
}
