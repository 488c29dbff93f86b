// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The code diversification of kR^X (section 5.2.1). The linker permutes
// functions, by sorting their sections' names, and puts all other code between
// .text.krx.a* and .text.krx.b*. Within a function, the entry and each return
// site is a jump, and the slices between are permuted.
//
//   f: <a>       =>   f: jmp  1f
//      call g         2: <b>
//      <b>               ret
//      ret               int3      # phantoms, if the slices are too few
//                     1: <a>
//                        call g
//                        jmp  2b

#include "ControlFlow.h"
#include "Dice.h"
#include "HidingOpcodes.h"
#include "KrxPasses.h"
#include "Slices.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/Module.h"
#include <cmath>
#include <map>

#define DEBUG_TYPE "krx-shuffle"

using namespace llvm;
using namespace iskios;

ALWAYS_ENABLED_STATISTIC(NumShuffled, "Functions whose blocks are shuffled");
ALWAYS_ENABLED_STATISTIC(NumSlices, "Slices permuted, phantoms among them");
ALWAYS_ENABLED_STATISTIC(NumPhantoms, "Phantom blocks added for entropy");

/// The least B for which lg(B!) reaches \p Bits.
static unsigned slicesFor(unsigned Bits) {
  unsigned Slices = 1;
  for (double Reached = 0; Reached < Bits;)
    Reached += std::log2(++Slices);
  return Slices;
}

/// Sibling seeds get ranks in different sixteenths of the range.
static uint64_t rankFrom(Dice Die) {
  constexpr uint64_t Share = UINT64_MAX / Dice::Siblings + 1;
  return Die.drawAmongSiblings() * Share + Die.rollBelow(Share);
}

/// What the traps before the first code lack of \p Residue, modulo Siblings.
static unsigned trapsLacking(ArrayRef<Slice> Slices, unsigned Residue) {
  for (const Slice &Blocks : Slices) {
    if (!isPhantom(*Blocks.front()))
      break;
    Residue -= Blocks.front()->size();
  }
  return Residue % Dice::Siblings;
}

namespace {

constexpr unsigned MostTraps = 16;

class Shuffle : public MachineFunctionPass {
public:
  static inline char ID = 0;
  Shuffle(StringRef Seed, unsigned EntropyBits)
      : MachineFunctionPass(ID), Seed(Seed), Wanted(slicesFor(EntropyBits)) {}
  StringRef getPassName() const override { return "kR^X shuffle"; }
  bool doInitialization(Module &M) override;
  bool runOnMachineFunction(MachineFunction &MF) override;

  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addRequired<MachineBlockFrequencyInfoWrapperPass>();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

private:
  uint64_t rankOf(const Function &F) const {
    return rankFrom(Dice(Seed, F, "rank"));
  }
  std::string sectionOf(const Function &F) const;
  void shuffleBlocks(MachineFunction &MF);

  const std::string Seed;
  const unsigned Wanted;
};

} // namespace

std::string Shuffle::sectionOf(const Function &F) const {
  uint64_t Rank = rankOf(F), OfOtherCode = rankFrom(Dice(Seed, "other code"));
  return (Rank < OfOtherCode ? ".text.krx.a" : ".text.krx.b") +
         utohexstr(Rank, /*LowerCase=*/true, /*Width=*/16);
}

/// Functions that name their section can only change places within the file.
bool Shuffle::doInitialization(Module &M) {
  MachineFunctionPass::doInitialization(M);
  std::multimap<uint64_t, Function *> Ranked;
  for (Function &F : M)
    if (F.hasSection() && !F.isDeclaration())
      Ranked.emplace(rankOf(F), &F);
  for (Function *F : make_second_range(Ranked))
    M.getFunctionList().splice(M.end(), M.getFunctionList(), F->getIterator());
  return !Ranked.empty();
}

void Shuffle::shuffleBlocks(MachineFunction &MF) {
  if (!MF.getLandingPads().empty() || MF.hasEHFunclets())
    refuse(MF, "exception tables depend on the order of its blocks");
  if (MF.getFunction().getParent()->getModuleFlag("cf-protection-branch"))
    refuse(MF, "its entry cannot be both a jump and an endbr");

  SmallVector<Slice> Slices = cutIntoSlices(
      MF, Wanted,
      getAnalysis<MachineBlockFrequencyInfoWrapperPass>().getMBFI());
  Dice Die(Seed, MF.getFunction(), "blocks");
  bool IsSmall = Slices.size() < Wanted;
  while (Slices.size() < Wanted) {
    Slices.push_back({&appendPhantom(MF, 1 + Die.rollBelow(MostTraps))});
    ++NumPhantoms;
  }

  for (size_t Left = Slices.size(); Left > 1; --Left)
    std::swap(Slices[Left - 1], Slices[Die.rollBelow(Left)]);
  // Phantoms look alike, so two orders of them can give one layout.
  if (unsigned Traps =
          IsSmall ? trapsLacking(Slices, Die.drawAmongSiblings()) : 0)
    Slices.insert(Slices.begin(), Slice{&appendPhantom(MF, Traps)});
  for (const Slice &Blocks : Slices)
    for (MachineBasicBlock *Block : Blocks)
      MF.splice(MF.end(), Block);
  NumSlices += Slices.size();
  ++NumShuffled;
}

bool Shuffle::runOnMachineFunction(MachineFunction &MF) {
  Function &F = MF.getFunction();
  if (!F.hasSection())
    F.setSection(sectionOf(F));
  if (!F.hasFnAttribute(Attribute::Naked))
    shuffleBlocks(MF);
  return true;
}

Pass *iskios::createShufflePass(StringRef Seed, unsigned EntropyBits) {
  return new Shuffle(Seed, EntropyBits);
}
