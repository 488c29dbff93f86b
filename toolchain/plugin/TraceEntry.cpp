// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// With -mfentry, a function calls the tracer while its own return address is
// still in %r10. The tracer gets its one in %r11, which is free at that point.
//
//   call __fentry__   =>   lea  5(%rip), %r11
//                          call __fentry__

#include "Passes.h"
#include "X86Names.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace iskios;

namespace {

constexpr int CallSize = 5;

class TraceEntry : public MachineFunctionPass {
public:
  static inline char ID = 0;
  TraceEntry() : MachineFunctionPass(ID) {}
  StringRef getPassName() const override { return "IskiOS trace entry"; }
  bool runOnMachineFunction(MachineFunction &MF) override;
};

} // namespace

bool TraceEntry::runOnMachineFunction(MachineFunction &MF) {
  const X86Names &X86 = X86Names::get(MF);
  for (MachineInstr &MI : MF.front()) {
    if (MI.getOpcode() != TargetOpcode::FENTRY_CALL)
      continue;
    BuildMI(MF.front(), MI, MI.getDebugLoc(),
            MF.getSubtarget().getInstrInfo()->get(X86.LEA64r), X86.R11)
        .addReg(X86.RIP)
        .addImm(1)
        .addReg(0)
        .addImm(CallSize)
        .addReg(0);
    return true;
  }
  return false;
}

Pass *iskios::createTraceEntryPass() { return new TraceEntry(); }
