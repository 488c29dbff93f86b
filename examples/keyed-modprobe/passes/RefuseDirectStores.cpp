// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Stops the build at code that stores straight to modprobe_path, which would
// otherwise show only as an oops when it runs. It changes no code.

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/GlobalValue.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace {

bool isPath(const MachineOperand &Operand) {
  return Operand.isGlobal() &&
         Operand.getGlobal()->getName() == "modprobe_path";
}

// An x86 store begins with the five operands of its address.
bool storesToPath(const MachineInstr &MI) {
  constexpr unsigned Displacement = 3;
  return MI.mayStore() && !MI.isInlineAsm() &&
         MI.getNumOperands() > Displacement &&
         isPath(MI.getOperand(Displacement));
}

class RefuseDirectStores : public MachineFunctionPass {
public:
  static inline char ID = 0;
  RefuseDirectStores() : MachineFunctionPass(ID) {}
  StringRef getPassName() const override { return "Refuse direct stores"; }

  bool runOnMachineFunction(MachineFunction &MF) override {
    for (const MachineBasicBlock &Block : MF)
      if (any_of(Block, storesToPath))
        reportFatalUsageError(MF.getName() + " stores to modprobe_path; it "
                                             "has to call pkk_key_write()");
    return false;
  }
};

RegisterTargetPassConfigCallback Registration([](TargetMachine &,
                                                 PassManagerBase &,
                                                 TargetPassConfig *Config) {
  Config->insertPass(&LiveDebugValuesID, new RefuseDirectStores());
});

} // namespace
