// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CheckPlan.h"
#include "CheckedAddresses.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;
using namespace iskios;

static SmallVector<Read, 2> unsafeReadsOf(const MachineInstr &MI) {
  SmallVector<Read, 2> Reads = readsOf(MI);
  erase_if(Reads, [&](Read &What) { return isSafe(What.From, *MI.getMF()); });
  return Reads;
}

CheckPlan iskios::planEveryRead(MachineFunction &MF) {
  CheckPlan Plan;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      for (const Read &What : unsafeReadsOf(MI))
        Plan.Before[&MI].push_back(What.From);
  return Plan;
}

namespace {

class Merger {
public:
  Merger(MachineFunction &MF);
  void solve();
  bool hoistOutOfLoops();
  CheckPlan finish();

private:
  void follow(MachineBasicBlock &Block, bool Records = false);
  void reach(MachineBasicBlock &Block, const CheckedAddresses &Known);
  SmallVector<Read> firstReads(MachineBasicBlock &Block);

  MachineFunction &MF;
  DenseMap<const MachineInstr *, SmallVector<Read, 2>> Reads;
  DenseMap<const MachineBasicBlock *, CheckedAddresses> In, Out;
  SetVector<MachineBasicBlock *> Pending;
  CheckPlan Plan;
};

} // namespace

Merger::Merger(MachineFunction &MF) : MF(MF) {
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      if (SmallVector<Read, 2> Found = unsafeReadsOf(MI); !Found.empty())
        Reads[&MI] = Found;
}

void Merger::reach(MachineBasicBlock &Block, const CheckedAddresses &Known) {
  auto [Old, IsNew] = In.try_emplace(&Block, Known);
  if (IsNew || Old->second.meet(Known))
    Pending.insert(&Block);
}

void Merger::follow(MachineBasicBlock &Block, bool Records) {
  CheckedAddresses Known = In.lookup(&Block);
  for (MachineInstr &MI : Block) {
    if (MI.isDebugInstr())
      continue;
    for (const Read &What : Reads.lookup(&MI)) {
      if (Records && !Known.covers(What))
        Plan.Before[&MI].push_back(What.From);
      Known.prove(What.From);
    }
    if (Records)
      Known.addRegistersTo(Plan.Trusted[&Block]);
    Known.step(MI);
    if (MI.getOpcode() == TargetOpcode::INLINEASM_BR)
      for (MachineBasicBlock *Next : Block.successors())
        if (Next->isInlineAsmBrIndirectTarget())
          reach(*Next, Known);
  }
  for (const Address &From : Plan.AtEnd.lookup(&Block))
    Known.prove(From);
  if (Records)
    Known.addRegistersTo(Plan.Trusted[&Block]);
  for (MachineBasicBlock *Next : Block.successors())
    reach(*Next, Known);
  Out[&Block] = std::move(Known);
}

void Merger::solve() {
  In.clear();
  for (MachineBasicBlock &Block : MF)
    if (Block.isEntryBlock() || Block.pred_empty())
      reach(Block, {});
  while (!Pending.empty())
    follow(*Pending.pop_back_val());
}

/// The reads that are sure to come, from where the registers point on entry.
SmallVector<Read> Merger::firstReads(MachineBasicBlock &Block) {
  SmallVector<Read> Found;
  for (MachineInstr &MI : Block) {
    for (const Read &What : Reads.lookup(&MI))
      if (none_of(
              make_range(Block.instr_begin(), MI.getIterator()),
              [&](auto &Earlier) { return What.From.isChangedBy(Earlier); }))
        Found.push_back(What);
    if (MI.isCall() || MI.isInlineAsm())
      break;
  }
  return Found;
}

/// A block that runs only on the way from one to the other, if that is free.
static MachineBasicBlock *blockBetween(MachineBasicBlock &From,
                                       MachineBasicBlock &To) {
  bool NamesIt = any_of(From.terminators(), [&](const MachineInstr &MI) {
    return any_of(MI.operands(), [&](const MachineOperand &Operand) {
      return Operand.isMBB() && Operand.getMBB() == &To;
    });
  });
  if (To.isInlineAsmBrIndirectTarget() ||
      (!From.empty() && From.back().isIndirectBranch()))
    return nullptr;
  if (From.succ_size() == 1)
    return &From;
  if (NamesIt || !From.isLayoutSuccessor(&To))
    return nullptr;

  MachineFunction &MF = *From.getParent();
  MachineBasicBlock *Between = MF.CreateMachineBasicBlock();
  MF.insert(To.getIterator(), Between);
  From.replaceSuccessor(&To, Between);
  Between->addSuccessor(&To);
  for (const MachineBasicBlock::RegisterMaskPair &Live : To.liveins())
    Between->addLiveIn(Live);
  return Between;
}

/// Where each turn of a loop proves the next one's read, the first needs a
/// check.
bool Merger::hoistOutOfLoops() {
  SmallPtrSet<const MachineBasicBlock *, 32> Earlier;
  for (MachineBasicBlock *Head :
       ReversePostOrderTraversal<MachineFunction *>(&MF)) {
    SmallVector<MachineBasicBlock *> Entries, Turns;
    for (MachineBasicBlock *Block : Head->predecessors())
      (Earlier.contains(Block) ? Entries : Turns).push_back(Block);
    Earlier.insert(Head);
    if (Entries.size() != 1 || Turns.empty())
      continue;

    Addresses Wanted;
    CheckedAddresses OnEntry = Out.lookup(Entries.front());
    for (const Read &What : firstReads(*Head)) {
      auto Proves = [&](auto *Turn) { return Out.lookup(Turn).covers(What); };
      if (!OnEntry.covers(What) && all_of(Turns, Proves)) {
        Wanted.push_back(What.From);
        OnEntry.prove(What.From);
      }
    }
    if (!Wanted.empty())
      if (MachineBasicBlock *Block = blockBetween(*Entries.front(), *Head))
        Plan.AtEnd[Block] = Wanted;
  }
  return !Plan.AtEnd.empty();
}

CheckPlan Merger::finish() {
  for (MachineBasicBlock &Block : MF)
    follow(Block, /*Records=*/true);
  return std::move(Plan);
}

CheckPlan iskios::planMerged(MachineFunction &MF) {
  Merger Checks(MF);
  Checks.solve();
  if (Checks.hoistOutOfLoops())
    Checks.solve();
  return Checks.finish();
}
