// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The return-address decoys of kR^X (section 5.2.2, scheme D). A caller passes
// the address of an int3, and the callee keeps it beside the return address.
// Only its code, which cannot be read, says which of the two is which.
//
//   call g   =>   <pass 1f>
//                 call g
//                 ...
//              1: int3                  # a phantom block, shuffled later

#include "ControlFlow.h"
#include "DecoyCarriers.h"
#include "Dice.h"
#include "Exits.h"
#include "HidingOpcodes.h"
#include "KrxPasses.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/MCContext.h"

#define DEBUG_TYPE "krx-decoys"

using namespace llvm;
using namespace iskios;

ALWAYS_ENABLED_STATISTIC(NumDecoysBelow, "Functions with the decoy below");
ALWAYS_ENABLED_STATISTIC(NumDecoysAbove, "Functions with the decoy above");
ALWAYS_ENABLED_STATISTIC(NumTripwires, "Calls that pass a tripwire");

namespace {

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
  const HidingOpcodes &Op = HidingOpcodes::get(MF);
  if (MF.getSubtarget().getFrameLowering()->getStackAlign() > Op.WordSize)
    refuse(MF, "a decoy would misalign the stack; use -mstack-alignment=" +
                   Twine(Op.WordSize));
  for (const MachineInstr &MI : MF.front())
    if (MI.getOpcode() == Op.SaveBasePointer)
      refuse(MF, "inline assembly overwrites its frame's base pointer");
}

/// The frame is laid out as if the lower word of the pair were all that the
/// call had pushed, so whatever lies above that word is one word further off.
bool RoomForDecoy::runOnMachineFunction(MachineFunction &MF) {
  if (MF.getFunction().hasFnAttribute(Attribute::Naked))
    return false;
  requireMovableFrame(MF);

  int WordSize = HidingOpcodes::get(MF).WordSize;
  // Arguments start at offset 0, with the return address just below.
  int64_t FirstMoved = isDecoyBelow(Seed, MF) ? -WordSize : 0;
  MachineFrameInfo &Frame = MF.getFrameInfo();
  for (int Fixed = Frame.getObjectIndexBegin(); Fixed < 0; ++Fixed)
    if (!Frame.isDeadObjectIndex(Fixed) &&
        Frame.getObjectOffset(Fixed) >= FirstMoved)
      Frame.setObjectOffset(Fixed, Frame.getObjectOffset(Fixed) + WordSize);
  return true;
}

/// A tail call may read its target from a stack argument, and does so when the
/// decoy has gone.
static void undoRoom(MachineInstr &Exit, const HidingOpcodes &Op) {
  if (Exit.getOpcode() != Op.TailCallMemory ||
      Exit.getOperand(BaseOperand).getReg() != Op.StackPointer)
    return;
  MachineOperand &Offset = Exit.getOperand(DisplacementOperand);
  if (Offset.getImm() < Op.WordSize)
    refuse(*Exit.getMF(), "a tail call reads its target from the frame");
  Offset.setImm(Offset.getImm() - Op.WordSize);
}

static MCSymbol *newTripwire(MachineFunction &MF) {
  // LLVM prints no label for a block that nothing leads to.
  MCSymbol *Tripwire = MF.getContext().createTempSymbol("tripwire");
  appendPhantom(MF, 1).front().setPreInstrSymbol(MF, Tripwire);
  ++NumTripwires;
  return Tripwire;
}

bool Decoys::runOnMachineFunction(MachineFunction &MF) {
  if (MF.getFunction().hasFnAttribute(Attribute::Naked))
    return false;
  const HidingOpcodes &Op = HidingOpcodes::get(MF);
  const DecoyCarrier &Carrier = Op.Is32Bit ? DecoyOnStack : DecoyInR11;

  bool IsBelow = isDecoyBelow(Seed, MF);
  ++(IsBelow ? NumDecoysBelow : NumDecoysAbove);
  Carrier.Store(MF, IsBelow);
  for (MachineInstr *Exit : isolateExits(MF)) {
    undoRoom(*Exit, Op);
    Carrier.Remove(*Exit, IsBelow);
  }
  for (MachineInstr *Call : callsOf(MF))
    Carrier.Pass(*Call, newTripwire(MF));
  return true;
}

Pass *iskios::createRoomForDecoyPass(StringRef Seed) {
  return new RoomForDecoy(Seed);
}

Pass *iskios::createDecoysPass(StringRef Seed) { return new Decoys(Seed); }
