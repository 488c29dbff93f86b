// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Slices.h"
#include "ControlFlow.h"
#include "Exits.h"
#include "HidingOpcodes.h"
#include "X86Names.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include <map>

#define DEBUG_TYPE "krx-shuffle"

using namespace llvm;
using namespace iskios;

ALWAYS_ENABLED_STATISTIC(NumEntryJumps, "Jumps added at entries");
ALWAYS_ENABLED_STATISTIC(NumCallJumps, "Jumps added at return sites");
ALWAYS_ENABLED_STATISTIC(NumBlockJumps, "Jumps added between blocks");
ALWAYS_ENABLED_STATISTIC(NumDeadEnds, "Traps added where code just stops");

static bool isCode(const MachineInstr &MI) { return !MI.isMetaInstruction(); }

static const MachineInstr *lastCode(const MachineBasicBlock &Block) {
  auto Last = find_if(reverse(Block), isCode);
  return Last == Block.rend() ? nullptr : &*Last;
}

static bool endsInBarrier(const MachineBasicBlock &Block) {
  const MachineInstr *Last = lastCode(Block);
  return Last && (Last->isBarrier() ||
                  Last->getOpcode() == X86Names::get(*Last->getMF()).TRAP);
}

static bool fallsThrough(const MachineBasicBlock &Block) {
  const MachineBasicBlock *Next = Block.getNextNode();
  return Next && Block.isSuccessor(Next) && !endsInBarrier(Block);
}

static bool startsSlice(const MachineBasicBlock &Block) {
  return !Block.isEntryBlock() && !fallsThrough(*Block.getPrevNode());
}

/// Of a conditional jump and the jump after it, the second takes the rarer way.
static void jumpToNext(MachineBasicBlock &Block) {
  const TargetInstrInfo &TII =
      *Block.getParent()->getSubtarget().getInstrInfo();
  MachineBasicBlock *Next = Block.getNextNode();
  auto Chance = [&](const MachineBasicBlock *Successor) {
    return Block.getSuccProbability(find(Block.successors(), Successor));
  };
  DebugLoc Location = Block.findBranchDebugLoc();

  MachineBasicBlock *Taken = nullptr, *Otherwise = nullptr;
  SmallVector<MachineOperand> When;
  if (!TII.analyzeBranch(Block, Taken, Otherwise, When) && !When.empty() &&
      Chance(Taken) < Chance(Next) && !TII.reverseBranchCondition(When)) {
    TII.removeBranch(Block);
    TII.insertBranch(Block, Next, Taken, When, Location);
  } else {
    TII.insertUnconditionalBranch(Block, Next, Location);
  }
}

static MachineBasicBlock &newBlockAfter(MachineBasicBlock &Block) {
  MachineFunction &MF = *Block.getParent();
  MachineBasicBlock *New = MF.CreateMachineBasicBlock(Block.getBasicBlock());
  MF.insert(std::next(Block.getIterator()), New);
  return *New;
}

/// Sees to it that a jump stands at \p Place, and says whether that took one.
static bool cutAt(MachineBasicBlock &Block, MachineBasicBlock::iterator Place) {
  auto Code = std::find_if(Place, Block.end(), isCode);
  if (Code != Block.end() && Code->isUnconditionalBranch() && !Code->isCall())
    return false;
  if (Code != Block.end() || !fallsThrough(Block)) {
    MachineBasicBlock &Rest = newBlockAfter(Block);
    Rest.splice(Rest.end(), &Block, Place, Block.end());
    Rest.transferSuccessors(&Block);
    Block.addSuccessor(&Rest, BranchProbability::getOne());
    recomputeLiveIns(Rest);
  }
  jumpToNext(Block);
  return true;
}

static bool leadsToCode(const MachineBasicBlock &Block) {
  const MachineBasicBlock *Reached = &Block;
  while (!lastCode(*Reached) && fallsThrough(*Reached))
    Reached = Reached->getNextNode();
  return lastCode(*Reached);
}

/// objtool finds a jump's table by reading backwards from the jump.
static bool needsEarlierTable(const MachineBasicBlock &Block) {
  const MachineInstr *Last = lastCode(Block);
  return Last && Last->isIndirectBranch() &&
         none_of(Block, [](const MachineInstr &MI) {
           return any_of(MI.operands(), std::mem_fn(&MachineOperand::isJTI));
         });
}

/// Not if the jump would be all of a slice, or one that is never reached.
static bool mayCutAfter(const MachineBasicBlock &Block) {
  const MachineInstr *Last = lastCode(Block);
  return Last && fallsThrough(Block) &&
         !(Last->isCall() && !Last->isReturn() && neverReturns(*Last)) &&
         leadsToCode(*Block.getNextNode()) &&
         !needsEarlierTable(*Block.getNextNode());
}

/// The blocks that a cut may come before, by how seldom code falls into them.
static SmallVector<MachineBasicBlock *>
optionalCuts(MachineFunction &MF,
             const MachineBlockFrequencyInfo &Frequencies) {
  std::multimap<BlockFrequency, MachineBasicBlock *> Cuts;
  for (MachineBasicBlock &Block : MF)
    if (MachineBasicBlock *Next = Block.getNextNode(); mayCutAfter(Block))
      Cuts.emplace(Frequencies.getBlockFreq(&Block) *
                       Block.getSuccProbability(find(Block.successors(), Next)),
                   Next);
  return to_vector(make_second_range(Cuts));
}

static bool isJumpedTo(const MachineBasicBlock &Block) {
  if (const MachineJumpTableInfo *Info = Block.getParent()->getJumpTableInfo())
    for (const MachineJumpTableEntry &Table : Info->getJumpTables())
      if (is_contained(Table.MBBs, &Block))
        return true;
  for (const MachineBasicBlock *Before : Block.predecessors())
    for (const MachineInstr &MI : *Before)
      for (const MachineOperand &Operand : MI.operands())
        if (Operand.isMBB() && Operand.getMBB() == &Block)
          return true;
  return false;
}

/// objtool stops at a ud2, but reports one that it cannot reach unless a call
/// or a ud2 precedes it. It reports no int3, but walks on past one.
static bool needsUD2(const MachineBasicBlock &DeadEnd) {
  for (const MachineBasicBlock *Block = &DeadEnd;;
       Block = Block->getPrevNode()) {
    // Assembly that nothing follows leaves by its own means.
    if (const MachineInstr *Last = lastCode(*Block))
      return !Last->isInlineAsm();
    if (isJumpedTo(*Block))
      return true;
    if (startsSlice(*Block))
      return false;
  }
}

static void closeDeadEnds(MachineFunction &MF) {
  for (MachineBasicBlock &Block : make_early_inc_range(MF)) {
    if (endsInBarrier(Block) || fallsThrough(Block) || isPhantom(Block))
      continue;
    unsigned Opcode =
        needsUD2(Block) ? X86Names::get(MF).TRAP : HidingOpcodes::get(MF).INT3;
    MachineBasicBlock &Trap = newBlockAfter(Block);
    emitBefore(Trap, Trap.end(), Opcode);
    Block.addSuccessor(&Trap, BranchProbability::getZero());
    Block.normalizeSuccProbs();
    ++NumDeadEnds;
  }
}

SmallVector<Slice>
iskios::cutIntoSlices(MachineFunction &MF, unsigned Wanted,
                      const MachineBlockFrequencyInfo &Frequencies) {
  SmallVector<MachineBasicBlock *> Optional = optionalCuts(MF, Frequencies);
  SmallVector<MachineInstr *> Calls = callsOf(MF);
  erase_if(Calls, [](MachineInstr *Call) { return neverReturns(*Call); });

  // From the end, or the splits take quadratic time.
  for (MachineInstr *Call : reverse(Calls))
    NumCallJumps +=
        cutAt(*Call->getParent(), std::next(MachineBasicBlock::iterator(Call)));
  NumEntryJumps += cutAt(MF.front(), startOfBody(MF));
  closeDeadEnds(MF);

  unsigned Count = count_if(MF, [](const MachineBasicBlock &Block) {
    return startsSlice(Block) && !isPhantom(Block);
  });
  for (MachineBasicBlock *Block : Optional)
    if (Count < Wanted && !startsSlice(*Block)) {
      jumpToNext(*Block->getPrevNode());
      ++Count;
      ++NumBlockJumps;
    }

  SmallVector<Slice> Slices;
  for (MachineBasicBlock &Block : drop_begin(MF)) {
    if (startsSlice(Block))
      Slices.emplace_back();
    Slices.back().push_back(&Block);
  }
  return Slices;
}
