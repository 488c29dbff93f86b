// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The return-address decoys of kR^X (section 5.2.2, scheme D). A caller passes
// the address of an int3, and the callee keeps it beside the return address.
// Only its code, which cannot be read, says which of the two is which.
//
//   call g   =>   lea  1f(%rip), %r11
//                 call g
//                 ...
//              1: int3                  # a phantom block, shuffled later
//
//                 decoy below           decoy above
//   entry         push %r11             push (%rsp)
//                                       mov  %r11, 8(%rsp)
//   return        pop  %r11             pop  (%rsp)
//   tail call     pop  %r11             mov  8(%rsp), %r11
//                                       pop  (%rsp)

#include "ControlFlow.h"
#include "Dice.h"
#include "Exits.h"
#include "HidingOpcodes.h"
#include "KrxPasses.h"
#include "Sequence.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/MCContext.h"

#define DEBUG_TYPE "krx-decoys"

using namespace llvm;
using namespace iskios;

ALWAYS_ENABLED_STATISTIC(NumDecoysBelow, "Functions with the decoy below");
ALWAYS_ENABLED_STATISTIC(NumDecoysAbove, "Functions with the decoy above");
ALWAYS_ENABLED_STATISTIC(NumTripwires, "Calls that pass a tripwire");
ALWAYS_ENABLED_STATISTIC(NumMovedTargets, "Branch targets moved out of %r11");

namespace {

constexpr int WordSize = 8;
constexpr unsigned BaseOperand = 0, DisplacementOperand = 3;

class RoomForDecoy : public MachineFunctionPass {
public:
  static inline char ID = 0;
  RoomForDecoy(StringRef Seed) : MachineFunctionPass(ID), Seed(Seed) {}
  StringRef getPassName() const override { return "kR^X room for a decoy"; }
  bool runOnMachineFunction(MachineFunction &MF) override;

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    // Liveness cannot be computed again now that the code has left SSA form.
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

private:
  const std::string Seed;
};

class Decoys : public MachineFunctionPass {
public:
  static inline char ID = 0;
  Decoys(StringRef Seed) : MachineFunctionPass(ID), Seed(Seed) {}
  StringRef getPassName() const override { return "kR^X decoys"; }
  bool runOnMachineFunction(MachineFunction &MF) override;

private:
  const std::string Seed;
};

} // namespace

static bool isDecoyBelow(StringRef Seed, const MachineFunction &MF) {
  return Dice(Seed, MF.getFunction(), "decoy").rollBelow(2);
}

static void requireMovableFrame(const MachineFunction &MF) {
  if (MF.getSubtarget().getFrameLowering()->getStackAlign() > WordSize)
    refuse(MF, "a decoy would misalign the stack; use -mstack-alignment=8");
  for (const MachineInstr &MI : MF.front())
    if (MI.getOpcode() == HidingOpcodes::get(MF).PLEA64r)
      refuse(MF, "inline assembly overwrites its frame's base pointer");
}

/// The frame is laid out as if the lower word of the pair were all that the
/// call had pushed, so whatever lies above that word is one word further off.
bool RoomForDecoy::runOnMachineFunction(MachineFunction &MF) {
  if (MF.getFunction().hasFnAttribute(Attribute::Naked))
    return false;
  requireMovableFrame(MF);

  // Arguments start at offset 0, with the return address just below.
  int64_t FirstMoved = isDecoyBelow(Seed, MF) ? -WordSize : 0;
  MachineFrameInfo &Frame = MF.getFrameInfo();
  for (int Fixed = Frame.getObjectIndexBegin(); Fixed < 0; ++Fixed)
    if (!Frame.isDeadObjectIndex(Fixed) &&
        Frame.getObjectOffset(Fixed) >= FirstMoved)
      Frame.setObjectOffset(Fixed, Frame.getObjectOffset(Fixed) + WordSize);
  return true;
}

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

static void passTripwire(MachineInstr &Call, const X86Names &X86) {
  MachineFunction &MF = *Call.getMF();
  // LLVM prints no label for a block that nothing leads to.
  MCSymbol *Tripwire = MF.getContext().createTempSymbol("tripwire");
  appendPhantom(MF, 1).front().setPreInstrSymbol(MF, Tripwire);
  claimR11(Call, X86);
  emitBefore(Call, X86.LEA64r)
      .addDef(X86.R11)
      .addReg(X86.RIP)
      .addImm(1)
      .addReg(0)
      .addSym(Tripwire)
      .addReg(0);
  ++NumTripwires;
}

static void storeDecoy(MachineFunction &MF, bool IsBelow, const X86Names &X86) {
  MachineBasicBlock &Entry = MF.front();
  MachineBasicBlock::iterator Body = startOfBody(MF);
  Entry.addLiveIn(X86.R11);
  Entry.sortUniqueLiveIns();
  if (IsBelow) {
    emitBefore(Entry, Body, X86.PUSH64r).addReg(X86.R11);
    ++NumDecoysBelow;
  } else {
    addStackWord(emitBefore(Entry, Body, X86.PUSH64rmm), 0);
    addStackWord(emitBefore(Entry, Body, X86.MOV64mr), WordSize)
        .addReg(X86.R11);
    ++NumDecoysAbove;
  }
}

/// A tail call may read its target from a stack argument, and does so when the
/// decoy has gone.
static void undoRoom(MachineInstr &TailCall, const X86Names &X86) {
  if (TailCall.getOpcode() != X86.TAILJMPm64 ||
      TailCall.getOperand(BaseOperand).getReg() != X86.RSP)
    return;
  MachineOperand &Offset = TailCall.getOperand(DisplacementOperand);
  if (Offset.getImm() < WordSize)
    refuse(*TailCall.getMF(), "a tail call reads its target from the frame");
  Offset.setImm(Offset.getImm() - WordSize);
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

static void removeDecoy(MachineInstr &Exit, bool IsBelow, const X86Names &X86) {
  if (Exit.isCall()) {
    claimR11(Exit, X86);
    undoRoom(Exit, X86);
  } else if (!isFreeBefore(Exit, X86.R11)) {
    refuse(*Exit.getMF(), "its calling convention uses %r11");
  }

  if (IsBelow) {
    emitBefore(Exit, X86.POP64r).addDef(X86.R11);
    return;
  }
  if (Exit.isCall())
    addStackWord(emitBefore(Exit, X86.MOV64rm).addDef(X86.R11), WordSize);
  // A pop computes its address after it has moved %rsp.
  addStackWord(emitBefore(Exit, HidingOpcodes::get(*Exit.getMF()).POP64rmm), 0);
}

bool Decoys::runOnMachineFunction(MachineFunction &MF) {
  if (MF.getFunction().hasFnAttribute(Attribute::Naked))
    return false;
  const X86Names &X86 = X86Names::get(MF);
  if (!isFreeOnEntry(MF, X86.R11))
    refuse(MF, "its calling convention uses %r11");

  bool IsBelow = isDecoyBelow(Seed, MF);
  for (MachineInstr *Exit : isolateExits(MF)) {
    removeDecoy(*Exit, IsBelow, X86);
    allowR10(*Exit, X86);
  }
  for (MachineInstr *Call : callsOf(MF))
    passTripwire(*Call, X86);
  storeDecoy(MF, IsBelow, X86);
  return true;
}

Pass *iskios::createRoomForDecoyPass(StringRef Seed) {
  return new RoomForDecoy(Seed);
}

Pass *iskios::createDecoysPass(StringRef Seed) { return new Decoys(Seed); }
