// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The code-pointer hiding of Gravani et al. (2019, sections 4.2 and 5.2.2). A
// function's address and a return address each point at a jump, which cannot be
// read, over traps.
//
//   f: <body>    =>   f: <pad>              <pad>   =      jmp  1f
//                        <body>                            int3   # 0 to 99
//                                                       1:
//   call g       =>      <pad>
//                        call g
//                        <pad>

#include "ControlFlow.h"
#include "Passes.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

#define DEBUG_TYPE "iskios-trap-pads"

using namespace llvm;
using namespace iskios;

ALWAYS_ENABLED_STATISTIC(NumPads, "Pads of traps");

namespace {

constexpr unsigned MostTraps = 99;
constexpr unsigned JumpSize = 2;

class TrapPads : public MachineFunctionPass {
public:
  static inline char ID = 0;
  TrapPads(StringRef Seed) : MachineFunctionPass(ID), Seed(Seed) {}
  StringRef getPassName() const override { return "IskiOS trap pads"; }
  bool runOnMachineFunction(MachineFunction &MF) override;

private:
  unsigned drawLength(const MachineFunction &MF);
  void pad(MachineBasicBlock &Block, MachineBasicBlock::iterator Next,
           bool IsReached = true);

  const std::string Seed;
  unsigned Drawn = 0;
};

} // namespace

/// By a cryptographic hash, so that the pads one has learnt tell of no other.
unsigned TrapPads::drawLength(const MachineFunction &MF) {
  std::string Place = formatv("{0}\n{1}\n{2}\n{3}", Seed,
                              MF.getFunction().getParent()->getSourceFileName(),
                              MF.getName(), Drawn++);
  auto Hash = BLAKE3::hash<sizeof(uint64_t)>(arrayRefFromStringRef(Place));
  return support::endian::read64le(Hash.data()) % (MostTraps + 1);
}

/// One statement of assembly, since a kernel's pads hold millions of traps.
void TrapPads::pad(MachineBasicBlock &Block, MachineBasicBlock::iterator Next,
                   bool IsReached) {
  MachineFunction &MF = *Block.getParent();
  unsigned Traps = drawLength(MF);
  std::string Text =
      IsReached ? formatv(".byte 0xeb, {0}; .fill {0}, 1, 0xcc", Traps).str()
                : formatv(".fill {0}, 1, 0xcc", JumpSize + Traps).str();
  BuildMI(Block, Next, Block.findDebugLoc(Next),
          MF.getSubtarget().getInstrInfo()->get(TargetOpcode::INLINEASM))
      .addExternalSymbol(MF.createExternalSymbolName(Text))
      .addImm(InlineAsm::Extra_HasSideEffects);
  ++NumPads;
}

/// The call, or the lea before it that passes its return address.
static MachineInstr &startOf(MachineInstr &Call) {
  MachineInstr *Before = Call.getPrevNode();
  bool Passes = Before && Call.getPostInstrSymbol() &&
                any_of(Before->operands(), [&](const MachineOperand &Operand) {
                  return Operand.isMCSymbol() &&
                         Operand.getMCSymbol() == Call.getPostInstrSymbol();
                });
  return Passes ? *Before : Call;
}

bool TrapPads::runOnMachineFunction(MachineFunction &MF) {
  if (MF.getFunction().hasFnAttribute(Attribute::Naked))
    return false;
  Drawn = 0;

  SmallVector<std::pair<MachineInstr *, bool>> Calls;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      if (isCall(MI))
        Calls.emplace_back(&MI, !neverReturns(MI));

  pad(MF.front(), startOfBody(MF));
  for (auto [Call, Returns] : Calls) {
    MachineBasicBlock &Block = *Call->getParent();
    pad(Block, startOf(*Call));
    pad(Block, std::next(MachineBasicBlock::iterator(Call)), Returns);
  }
  return true;
}

Pass *iskios::createTrapPadsPass(StringRef Seed) { return new TrapPads(Seed); }
