// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// kR^X's range checks (sections 5.1.2 and 5.1.3). All code lies above
// krx_limit and a guard gap. Before "mov 8(%rsi), %rax":
//
//   level 0                   level 1      level 2                  MPX
//   pushfq
//   lea 8(%rsi), %rcx         lea ...
//   cmp $krx_limit, %rcx      cmp ...      cmp $krx_limit, %rsi     bndcu %rsi
//   ja  <trap>                ja  ...      ja  <trap>
//   popfq
//
// Level 3 leaves out each check that an earlier check or read makes needless.

#include "CheckPlan.h"
#include "CheckWriter.h"
#include "X86Names.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace iskios;

namespace {

class RangeChecks : public MachineFunctionPass {
public:
  static inline char ID = 0;
  RangeChecks(RangeCheckOptions Options)
      : MachineFunctionPass(ID), Options(Options) {}
  StringRef getPassName() const override { return "kR^X range checks"; }
  bool runOnMachineFunction(MachineFunction &MF) override;

private:
  void insertChecks(MachineBasicBlock &Block, const CheckPlan &Plan) const;

  const RangeCheckOptions Options;
};

} // namespace

/// From the end, as liveness goes. A check that would have to save the flags
/// moves up past the instruction that sets them, if its address allows.
void RangeChecks::insertChecks(MachineBasicBlock &Block,
                               const CheckPlan &Plan) const {
  const MachineFunction &MF = *Block.getParent();
  LivePhysRegs Live(*MF.getSubtarget().getRegisterInfo());
  Live.addLiveOuts(Block);
  bool AvoidsFlags = !Options.UsesMPX && Options.Level != CheckLevel::Plain;

  const Registers Trusted = Plan.Trusted.lookup(&Block);
  Addresses Waiting;
  auto WriteBefore = [&](MachineBasicBlock::iterator Next,
                         const MachineInstr *Previous) {
    bool MayMove = AvoidsFlags && Live.contains(X86Names::get(MF).EFLAGS) &&
                   Previous && !Previous->isCall() && !Previous->isInlineAsm();
    erase_if(Waiting, [&](const Address &From) {
      if (MayMove && !From.isChangedBy(*Previous))
        return false;
      CheckWriter(Block, Next, Live, Trusted, Options).check(From);
      return true;
    });
  };

  SmallVector<MachineInstr *> Code(make_pointer_range(Block));
  MachineBasicBlock::iterator End = Block.getFirstTerminator();
  MachineBasicBlock::iterator Next = Block.end();
  for (;;) {
    if (Next == End)
      append_range(Waiting, Plan.AtEnd.lookup(&Block));
    WriteBefore(Next, Code.empty() ? nullptr : Code.back());
    if (Code.empty())
      return;
    Next = Code.pop_back_val();
    if (!Next->isDebugInstr())
      Live.stepBackward(*Next);
    append_range(Waiting, Plan.Before.lookup(&*Next));
  }
}

bool RangeChecks::runOnMachineFunction(MachineFunction &MF) {
  CheckPlan Plan =
      Options.Level == CheckLevel::Merged ? planMerged(MF) : planEveryRead(MF);
  for (MachineBasicBlock &Block : MF)
    insertChecks(Block, Plan);
  return !Plan.Before.empty() || !Plan.AtEnd.empty();
}

Pass *iskios::createRangeChecksPass(RangeCheckOptions Options) {
  return new RangeChecks(Options);
}
