// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// At any place the return address is either in %r10 or in the function's slot.
// It moves to the slot as soon as a call is certain, so a path without calls
// pays nothing. It moves back before the frame is left, before an indirect
// jump, and where the path joins one that has not saved.
//
//   <save>; call f; <reload>            <save>
//   <save>; call g; <reload>     =>     call f; call g
//   <epilogue>                          <reload>; <epilogue>

#include "ControlFlow.h"
#include "SavePlan.h"
#include "X86Names.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace iskios;

namespace {

struct BlockFacts {
  MachineInstr *FirstCall = nullptr;
  /// The first instruction that may branch. An asm goto is no terminator.
  MachineInstr *Limit = nullptr;
  /// Before it, the address has to be back in %r10.
  MachineInstr *Exit = nullptr;
  /// Elsewhere the return address is never needed again.
  bool CanReturn = false;
  /// Every path from here that returns makes a call first.
  bool WillCall = false;
  std::optional<ShadowAccess> PlaceToSave;
  bool SavedAtStart = false;

  bool savedWithin() const { return SavedAtStart || PlaceToSave; }
  bool savedAtEnd() const { return savedWithin() && !Exit; }
};

class Planner {
public:
  Planner(MachineFunction &MF, Frame &Stack, bool MayMoveSaves)
      : MF(MF), X86(X86Names::get(MF)), Stack(Stack),
        MayMoveSaves(MayMoveSaves) {}
  void analyse();
  void addLanding(MachineBasicBlock &Join);
  SavePlan plan() const;

private:
  const BlockFacts &facts(const MachineBasicBlock *Block) const {
    return Facts.at(Block);
  }
  BlockFacts scan(MachineBasicBlock &Block) const;
  bool willCall(const MachineBasicBlock &Block) const;
  bool savedAtStart(const MachineBasicBlock &Block) const;
  void settle(bool BlockFacts::*Fact,
              bool (Planner::*Rule)(const MachineBasicBlock &) const);
  std::optional<ShadowAccess> placeToSave(MachineBasicBlock &Block) const;
  ShadowAccess accessBefore(MachineBasicBlock &Block, MachineInstr *Next) const;

  MachineFunction &MF;
  const X86Names &X86;
  Frame &Stack;
  const bool MayMoveSaves;
  DenseMap<const MachineBasicBlock *, BlockFacts> Facts;
};

} // namespace

BlockFacts Planner::scan(MachineBasicBlock &Block) const {
  BlockFacts Result;
  for (MachineInstr &MI : Block) {
    if (!Result.Limit &&
        (MI.isTerminator() || MI.getOpcode() == TargetOpcode::INLINEASM_BR))
      Result.Limit = &MI;
    if (isCall(MI) && (Result.Limit || Result.Exit))
      refuse(MF, "a call follows an asm goto or the epilogue in its block");
    if (isCall(MI) && !Result.FirstCall)
      Result.FirstCall = &MI;
    // A hijacked jump table leads anywhere, as a tail call does.
    if (!Result.Exit &&
        (MI.isReturn() || MI.isIndirectBranch() || Stack.isLeftBy(MI)))
      Result.Exit = Result.Limit ? Result.Limit : &MI;
  }
  return Result;
}

bool Planner::willCall(const MachineBasicBlock &Block) const {
  const BlockFacts &Own = facts(&Block);
  if (!Own.CanReturn || Own.FirstCall)
    return Own.CanReturn;
  return MayMoveSaves && !Own.Exit &&
         all_of(Block.successors(), [&](const MachineBasicBlock *Next) {
           return facts(Next).WillCall || !facts(Next).CanReturn;
         });
}

bool Planner::savedAtStart(const MachineBasicBlock &Block) const {
  return !Block.isEntryBlock() &&
         all_of(Block.predecessors(), [&](const MachineBasicBlock *Previous) {
           return facts(Previous).savedAtEnd();
         });
}

/// Takes a fact for granted, and drops it wherever its rule says otherwise.
void Planner::settle(bool BlockFacts::*Fact,
                     bool (Planner::*Rule)(const MachineBasicBlock &) const) {
  SmallVector<const MachineBasicBlock *> Pending;
  for (const MachineBasicBlock &Block : MF) {
    Facts[&Block].*Fact = true;
    Pending.push_back(&Block);
  }
  while (!Pending.empty()) {
    const MachineBasicBlock *Block = Pending.pop_back_val();
    if (!(facts(Block).*Fact) || (this->*Rule)(*Block))
      continue;
    Facts[Block].*Fact = false;
    append_range(Pending, Block->predecessors());
    append_range(Pending, Block->successors());
  }
}

ShadowAccess Planner::accessBefore(MachineBasicBlock &Block,
                                   MachineInstr *Next) const {
  ShadowAccess Access{&Block, Next};
  Access.Pushed = Stack.depthBefore(Block, Access.place()) - Stack.body();
  return Access;
}

/// Liveness knows only of branches at a block's end.
static bool goesOnAfterAsmGoto(const MachineBasicBlock &Block) {
  bool Branched = false;
  for (const MachineInstr &MI : Block) {
    if (Branched && !MI.isTerminator() && !MI.isMetaInstruction())
      return true;
    Branched |= MI.getOpcode() == TargetOpcode::INLINEASM_BR;
  }
  return false;
}

/// The last place that allows a shared write, or else the last that allows any.
std::optional<ShadowAccess>
Planner::placeToSave(MachineBasicBlock &Block) const {
  const BlockFacts &Own = facts(&Block);
  MachineInstr *Latest = Own.FirstCall ? Own.FirstCall : Own.Limit;
  std::optional<ShadowAccess> Possible;
  if (Own.FirstCall)
    Possible = accessBefore(Block, Own.FirstCall);
  if (!MayMoveSaves || goesOnAfterAsmGoto(Block))
    return Possible;

  LivePhysRegs Live(*MF.getSubtarget().getRegisterInfo());
  Live.addLiveOuts(Block);
  bool InRange = false;
  for (MachineInstr *Next = nullptr;;) {
    InRange |= Next == Latest;
    ShadowAccess Here = accessBefore(Block, Next);
    if (InRange && Here.Pushed >= 0 &&
        Live.available(MF.getRegInfo(), X86.EFLAGS)) {
      if (!Here.Pushed && Live.available(MF.getRegInfo(), X86.R11))
        return Here;
      Possible = Possible.value_or(Here);
    }
    if (Here.place() == Block.begin())
      return Possible;
    Next = &*std::prev(Here.place());
    // The tracer and a realignment of %rsp have to come first.
    if (Next->getOpcode() == TargetOpcode::FENTRY_CALL ||
        Next->getFlag(MachineInstr::FrameSetup))
      return Possible;
    if (!Next->isDebugInstr())
      Live.stepBackward(*Next);
  }
}

void Planner::analyse() {
  for (MachineBasicBlock &Block : MF)
    Facts[&Block] = scan(Block);

  df_iterator_default_set<const MachineBasicBlock *> Seen;
  for (const MachineBasicBlock &Block : MF)
    if (facts(&Block).Exit)
      for (const auto *Earlier : inverse_depth_first_ext(&Block, Seen))
        Facts[Earlier].CanReturn = true;

  settle(&BlockFacts::WillCall, &Planner::willCall);
  for (MachineBasicBlock &Block : MF)
    if (facts(&Block).WillCall)
      Facts[&Block].PlaceToSave = placeToSave(Block);
  settle(&BlockFacts::SavedAtStart, &Planner::savedAtStart);
}

/// Where paths that have saved join others, the one kind has to save or reload.
/// An empty block before the join gives it a single place for that.
void Planner::addLanding(MachineBasicBlock &Join) {
  const BlockFacts &Own = facts(&Join);
  if (Join.isEntryBlock() || !Own.CanReturn || Own.SavedAtStart)
    return;
  SmallVector<MachineBasicBlock *> Diverted;
  bool AnySaved = false;
  for (MachineBasicBlock *Previous : Join.predecessors()) {
    bool Saved = facts(Previous).savedAtEnd();
    bool IsFixed = Previous->mayHaveInlineAsmBr() ||
                   any_of(Previous->terminators(), [](const MachineInstr &MI) {
                     return MI.isIndirectBranch();
                   });
    AnySaved |= Saved;
    if (Saved != Own.PlaceToSave.has_value() && !IsFixed)
      Diverted.push_back(Previous);
  }
  // The others would need a jump over it.
  MachineBasicBlock *Above = Join.getPrevNode();
  if (!AnySaved || Diverted.empty() ||
      (Above->canFallThrough() && !is_contained(Diverted, Above)))
    return;

  MachineBasicBlock *Landing = MF.CreateMachineBasicBlock(Join.getBasicBlock());
  MF.insert(Join.getIterator(), Landing);
  for (MachineBasicBlock *Previous : Diverted)
    Previous->ReplaceUsesOfBlockWith(&Join, Landing);
  Landing->addSuccessorWithoutProb(&Join);
  for (const auto &LiveIn : Join.liveins())
    Landing->addLiveIn(LiveIn);
  Stack.addLanding(*Landing, Join);
}

SavePlan Planner::plan() const {
  SavePlan Plan;
  for (MachineBasicBlock &Block : MF) {
    const BlockFacts &Own = facts(&Block);
    if (!Own.CanReturn || !Own.savedWithin())
      continue;
    auto AnyNextStarts = [&](bool Saved) {
      return any_of(Block.successors(), [&](const MachineBasicBlock *Next) {
        return facts(Next).CanReturn && facts(Next).SavedAtStart == Saved;
      });
    };
    if (!Own.SavedAtStart) {
      if (!Own.FirstCall && !AnyNextStarts(/*Saved=*/true))
        continue;
      Plan.push_back(*Own.PlaceToSave);
    }
    if (Own.Exit || AnyNextStarts(/*Saved=*/false)) {
      Plan.push_back(accessBefore(Block, Own.Exit ? Own.Exit : Own.Limit));
      Plan.back().IsReload = true;
    }
  }
  return Plan;
}

/// A save traps while another of the kernel's keys is open. No call is made
/// then, so only a save that has moved away from its call could get there.
static bool opensKernelKey(const MachineInstr &MI, uint16_t ShutPKRU) {
  if (!MI.isInlineAsm())
    return MI.getOpcode() == X86Names::get(*MI.getMF()).WRPKRUr;
  StringRef Text = MI.getOperand(InlineAsm::MIOp_AsmString).getSymbolName();
  return Text.contains_insensitive("wrpkru") &&
         none_of(MI.operands(), [&](const MachineOperand &Operand) {
           return Operand.isImm() && uint16_t(Operand.getImm()) == ShutPKRU;
         });
}

SavePlan iskios::planOnce(MachineFunction &MF, Frame &Stack,
                          uint16_t ShutPKRU) {
  bool MayMoveSaves = true;
  SmallVector<MachineBasicBlock *> Joins;
  for (MachineBasicBlock &Block : MF) {
    for (const MachineInstr &MI : Block)
      MayMoveSaves &= !opensKernelKey(MI, ShutPKRU);
    if (Block.pred_size() > 1)
      Joins.push_back(&Block);
  }
  Planner Paths(MF, Stack, MayMoveSaves);
  Paths.analyse();
  for (MachineBasicBlock *Join : Joins)
    Paths.addLanding(*Join);
  Paths.analyse();
  return Paths.plan();
}
