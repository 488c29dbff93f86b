// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SavePlan.h"
#include "llvm/IR/Function.h"

using namespace llvm;
using namespace iskios;

/// objtool reports any code after such a call as unreachable.
static bool neverReturns(const MachineInstr &Call) {
  if (Call.isInlineAsm())
    return false;
  const MachineOperand &Target = Call.getOperand(0);
  if (Target.isGlobal())
    if (const auto *Callee = dyn_cast<Function>(Target.getGlobal()))
      if (Callee->doesNotReturn())
        return true;
  // The compiler's own noreturn calls are known only by what follows them.
  const MachineBasicBlock *Block = Call.getParent();
  auto After = std::next(Call.getIterator());
  while (std::all_of(After, Block->instr_end(), [](const MachineInstr &MI) {
    return MI.isMetaInstruction();
  })) {
    if (Block->succ_empty() || !Block->getNextNode())
      return true;
    Block = Block->getNextNode();
    After = Block->instr_begin();
  }
  return false;
}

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
