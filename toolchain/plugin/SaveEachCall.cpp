// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ControlFlow.h"
#include "SavePlan.h"

using namespace llvm;
using namespace iskios;

SavePlan iskios::planEachCall(ArrayRef<MachineInstr *> Calls) {
  SavePlan Plan;
  for (MachineInstr *Call : Calls) {
    Plan.push_back({Call->getParent(), Call});
    if (!neverReturns(*Call))
      Plan.push_back(
          {Call->getParent(), Call->getNextNode(), 0, /*IsReload=*/true});
  }
  return Plan;
}
