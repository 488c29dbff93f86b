// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// On x86-64, a decoy comes in %r11.
//
//   call          lea  tripwire(%rip), %r11
//
//                 decoy below           decoy above
//   entry         push %r11             push (%rsp)
//                                       mov  %r11, 8(%rsp)
//   return        pop  %r11             pop  (%rsp)
//   tail call     pop  %r11             mov  8(%rsp), %r11
//                                       pop  (%rsp)

#include "ControlFlow.h"
#include "DecoyCarriers.h"
#include "Exits.h"
#include "HidingOpcodes.h"
#include "X86Names.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#define DEBUG_TYPE "krx-decoys"

using namespace llvm;
using namespace iskios;

ALWAYS_ENABLED_STATISTIC(NumMovedTargets, "Branch targets moved out of %r11");

/// Frees %r11 before a call or a tail call, and makes that an argument.
static void claimR11(MachineInstr &Call, const X86Names &X86) {
  auto IsR11 = [&](const MachineOperand &Operand) {
    return Operand.isReg() && Operand.getReg() == X86.R11;
  };
  if (any_of(Call.explicit_operands(), IsR11)) {
    MCRegister Other = scratchBefore(Call);
    emitBefore(Call, X86.MOV64rr).addDef(Other).addReg(X86.R11);
    for (MachineOperand &Operand : Call.explicit_operands())
      if (IsR11(Operand))
        Operand.setReg(Other);
    ++NumMovedTargets;
  }
  if (!isFreeBefore(Call, X86.R11))
    refuse(*Call.getMF(), "a callee's calling convention uses %r11");
  MachineInstrBuilder(*Call.getMF(), Call).addReg(X86.R11, RegState::Implicit);
}

static void pass(MachineInstr &Call, MCSymbol *Tripwire) {
  const X86Names &X86 = X86Names::get(*Call.getMF());
  claimR11(Call, X86);
  emitBefore(Call, X86.LEA64r)
      .addDef(X86.R11)
      .addReg(X86.RIP)
      .addImm(1)
      .addReg(0)
      .addSym(Tripwire)
      .addReg(0);
}

static void store(MachineFunction &MF, bool IsBelow) {
  const X86Names &X86 = X86Names::get(MF);
  if (!isFreeOnEntry(MF, X86.R11))
    refuse(MF, "its calling convention uses %r11");
  MachineBasicBlock &Entry = MF.front();
  MachineBasicBlock::iterator Body = startOfBody(MF);
  Entry.addLiveIn(X86.R11);
  Entry.sortUniqueLiveIns();
  if (IsBelow) {
    emitBefore(Entry, Body, X86.PUSH64r).addReg(X86.R11);
  } else {
    addStackSlot(emitBefore(Entry, Body, X86.PUSH64rmm), 0);
    addStackSlot(emitBefore(Entry, Body, X86.MOV64mr), 1).addReg(X86.R11);
  }
}

/// LLVM lets no tail call go through %r10, though a plain jump may. That must
/// then name the registers that a return keeps alive by itself.
static void allowR10(MachineInstr &Exit, const X86Names &X86) {
  if (none_of(Exit.explicit_operands(), [&](const MachineOperand &Operand) {
        return Operand.isReg() && Operand.getReg() == X86.R10;
      }))
    return;
  MachineFunction &MF = *Exit.getMF();
  if (Exit.shouldUpdateAdditionalCallInfo())
    MF.eraseAdditionalCallInfo(&Exit);
  Exit.setDesc(MF.getSubtarget().getInstrInfo()->get(
      Exit.getOpcode() == X86.TAILJMPm64 ? X86.JMP64m : X86.JMP64r));
  for (const MCPhysReg *Reg = MF.getRegInfo().getCalleeSavedRegs(); *Reg; ++Reg)
    MachineInstrBuilder(MF, Exit).addReg(*Reg, RegState::Implicit);
}

static void remove(MachineInstr &Exit, bool IsBelow) {
  const X86Names &X86 = X86Names::get(*Exit.getMF());
  if (Exit.isCall())
    claimR11(Exit, X86);
  else if (!isFreeBefore(Exit, X86.R11))
    refuse(*Exit.getMF(), "its calling convention uses %r11");

  if (IsBelow) {
    emitBefore(Exit, X86.POP64r).addDef(X86.R11);
  } else {
    if (Exit.isCall())
      addStackSlot(emitBefore(Exit, X86.MOV64rm).addDef(X86.R11), 1);
    // A pop computes its address after it has moved %rsp.
    addStackSlot(emitBefore(Exit, HidingOpcodes::get(*Exit.getMF()).PopMemory),
                 0);
  }
  allowR10(Exit, X86);
}

const DecoyCarrier iskios::DecoyInR11{pass, store, remove};
