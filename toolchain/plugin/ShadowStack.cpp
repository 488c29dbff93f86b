// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The race-free shadow stack of Gravani et al. (RAID 2021, sections 4.3, 5.1
// and 6.2.2). A function gets its return address in %r10 and keeps it on the
// write-protected shadow across its own calls. The copy that "call" pushes is
// only there for the unwinder.
//
//   call f      =>       <save>                     # see ShadowSlot.cpp
//                        lea  1f(%rip), %r10
//                        call f
//                     1: <reload>
//
//   ret         =>       add  $8, %rsp
//                        jmp  *%r10
//
// Inline assembly that holds a call counts as one, and returns to its own end.

#include "ControlFlow.h"
#include "HiddenSlot.h"
#include "ShadowSlot.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/xxhash.h"

#define DEBUG_TYPE "iskios-shadow-stack"

using namespace llvm;
using namespace iskios;

ALWAYS_ENABLED_STATISTIC(NumCalls, "Calls that pass %r10");
ALWAYS_ENABLED_STATISTIC(NumSaves, "Saves to the shadow stack");
ALWAYS_ENABLED_STATISTIC(NumReturns, "Returns through %r10");

namespace {

class ShadowStack : public MachineFunctionPass {
public:
  static inline char ID = 0;
  ShadowStack(ShadowOptions Options)
      : MachineFunctionPass(ID), Options(Options) {}
  StringRef getPassName() const override { return "IskiOS shadow stack"; }
  bool runOnMachineFunction(MachineFunction &MF) override;

private:
  ShadowSlot slotOf(const MachineFunction &MF,
                    const std::optional<Frame> &Stack) const;
  bool savesOnEntry(const MachineFunction &MF,
                    const std::optional<Frame> &Stack) const;
  void keepAcross(ArrayRef<MachineInstr *> Calls, MachineFunction &MF) const;

  const ShadowOptions Options;
};

} // namespace

/// Such a frame restores %rsp from %rbp, which callees spill to the ordinary
/// stack, and %rsp decides which shadow slots are read.
static bool dependsOnRBP(const MachineFunction &MF) {
  return MF.getFrameInfo().hasVarSizedObjects() ||
         MF.getSubtarget().getRegisterInfo()->hasStackRealignment(MF);
}

/// Functions that take turns at one depth rewrite a slot that they share. Any
/// word from %rsp up to the pushed return address is the function's own.
ShadowSlot ShadowStack::slotOf(const MachineFunction &MF,
                               const std::optional<Frame> &Stack) const {
  const X86Names &X86 = X86Names::get(MF);
  if (dependsOnRBP(MF))
    return {Options, X86, 0, 0, {X86.R10, X86.RBP}};
  if (!Stack || Options.Planes == 1)
    return {Options, X86, 0, 0, X86.R10};
  uint64_t Hash = xxh3_64bits(MF.getName());
  unsigned Words = std::min<unsigned>(Stack->body() + 1, SharedWords);
  return {Options, X86, unsigned(Hash % Options.Planes),
          unsigned(Hash / Options.Planes % Words), X86.R10};
}

/// Any other frame has to get %rbp back after each call, and so saves there.
bool ShadowStack::savesOnEntry(const MachineFunction &MF,
                               const std::optional<Frame> &Stack) const {
  return Options.CalleeSaves && Stack && !dependsOnRBP(MF) &&
         !MF.getFunction().hasFnAttribute(Attribute::Naked);
}

static void keepInSlot(SavePlan Plan, const ShadowSlot &Slot) {
  // Reloads go first, since a save splits its block.
  for (auto [Index, Access] : enumerate(Plan)) {
    if (!Access.IsReload)
      continue;
    MachineInstr &Reload = Slot.reload(Access);
    // A save just before it, with no call between, has to stay ahead of it.
    if (Index && Plan[Index - 1].place() == Access.place())
      Plan[Index - 1].Next = &Reload;
  }
  erase_if(Plan, [](const ShadowAccess &Access) { return Access.IsReload; });
  for (const ShadowAccess &Save : reverse(Plan))
    Slot.save(Save);
}

void ShadowStack::keepAcross(ArrayRef<MachineInstr *> Calls,
                             MachineFunction &MF) const {
  std::optional<Frame> Stack = Frame::of(MF);
  ShadowSlot Slot = slotOf(MF, Stack);
  bool OnEntry = savesOnEntry(MF, Stack);
  SavePlan Plan = OnEntry ? planOnEntry(MF)
                  : Options.SaveOnce && Stack
                      ? planOnce(MF, *Stack, Options.ShutPKRU)
                      : planEachCall(Calls);
  NumSaves += count_if(Plan, [](auto &Access) { return !Access.IsReload; });

  if (OnEntry && Options.Hidden)
    keepInHiddenSlot(Plan);
  else
    keepInSlot(std::move(Plan), Slot);
  for (MachineInstr *Call : reverse(Calls))
    passReturnAddress(*Call, X86Names::get(MF).R10);
}

/// Checks that the reservation held. Implicit operands only keep %r10 alive.
static void requireR10Untouched(const MachineInstr &MI) {
  const MachineFunction &MF = *MI.getMF();
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  if (MI.isMetaInstruction())
    return;
  for (const MachineOperand &Operand : MI.operands())
    if (Operand.isReg() && !Operand.isImplicit() &&
        TRI.regsOverlap(Operand.getReg(), X86Names::get(MF).R10))
      refuse(MF, "the code uses %r10, which holds the return address");
}

bool ShadowStack::runOnMachineFunction(MachineFunction &MF) {
  requirePlainConvention(MF);
  bool Changed = dropCopiesToRSP(MF);

  SmallVector<MachineInstr *> Calls, Returns;
  for (MachineBasicBlock &Block : MF) {
    for (MachineInstr &MI : Block) {
      Transfer Kind = classify(MI);
      requireR10Untouched(MI);
      if (Kind == Transfer::AssemblyCall)
        requireCallsComeLast(MI);
      if (isCall(MI))
        Calls.push_back(&MI);
      else if (Kind == Transfer::Return)
        Returns.push_back(&MI);
    }
  }

  bool Saves = !Calls.empty() || (Options.CalleeSaves && !Options.SkipLeaves);
  if (Saves)
    keepAcross(Calls, MF);
  for (MachineInstr *Return : Returns)
    returnThroughR10(*Return);

  NumCalls += Calls.size();
  NumReturns += Returns.size();
  return Changed || Saves || !Returns.empty();
}

Pass *iskios::createShadowStackPass(ShadowOptions Options) {
  return new ShadowStack(Options);
}
