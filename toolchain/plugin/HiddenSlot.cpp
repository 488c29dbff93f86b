// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A shadow that is writable, and as far from the stack as %dr3 says. It is the
// baseline of Gravani et al. (2019, section 5.2.3).
//
//   <save>     =   mov  %dr3, %r11
//                  mov  %r10, (%rsp,%r11)
//                  xor  %r11d, %r11d       # or a callee might spill it
//
//   <reload>   =   mov  %dr3, %r10
//                  mov  (%rsp,%r10), %r10

#include "HiddenSlot.h"
#include "ControlFlow.h"
#include "Sequence.h"

using namespace llvm;
using namespace iskios;

static const MachineInstrBuilder &addSlot(const MachineInstrBuilder &MIB,
                                          MCRegister Offset) {
  const X86Names &X86 = X86Names::get(*MIB->getMF());
  return MIB.addReg(X86.RSP).addImm(1).addReg(Offset).addImm(0).addReg(0);
}

static void loadOffset(Sequence &Code, const X86Names &X86, MCRegister Reg) {
  Code.add(X86.MOV64rd, Reg).addReg(X86.DR3, RegState::Undef);
}

static void reloadBefore(MachineInstr &Exit, const X86Names &X86) {
  bool IsConditional = Exit.getOpcode() == X86.TAILJMPd64_CC;
  Sequence Code(Exit);
  // A move from a debug register leaves the flags undefined, so test first.
  if (IsConditional)
    Code.jumpIf(static_cast<Condition>(Exit.getOperand(1).getImm() ^ 1),
                Code.endLabel());
  loadOffset(Code, X86, X86.R10);
  addSlot(Code.add(X86.MOV64rm, X86.R10), X86.R10);
  if (IsConditional) {
    Code.add(X86.TAILJMPd64).add(Exit.getOperand(0)).copyImplicitOps(Exit);
    Exit.eraseFromParent();
    recomputeLiveIns(Code.endLabel());
  }
}

static void saveOnEntry(MachineFunction &MF, const X86Names &X86) {
  Sequence Code(MF.front(), startOfBody(MF));
  if (Code.isLiveAfter(X86.R11))
    refuse(MF, "its calling convention uses %r11");
  loadOffset(Code, X86, X86.R11);
  addSlot(Code.add(X86.MOV64mr), X86.R11).addReg(X86.R10);
  Code.add(X86.XOR32rr, X86.R11D).addReg(X86.R11D).addReg(X86.R11D);
}

void iskios::keepInHiddenSlot(const SavePlan &Plan) {
  MachineFunction &MF = *Plan.front().Block->getParent();
  const X86Names &X86 = X86Names::get(MF);
  for (const ShadowAccess &Reload : reverse(drop_begin(Plan)))
    reloadBefore(*Reload.Next, X86);
  saveOnEntry(MF, X86);
}
