// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Sequence.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/MCContext.h"

using namespace llvm;
using namespace iskios;

static const MCInstrDesc &describe(const MachineFunction &MF, unsigned Opcode) {
  return MF.getSubtarget().getInstrInfo()->get(Opcode);
}

Sequence::Sequence(MachineBasicBlock &Block, MachineBasicBlock::iterator Next)
    : MF(*Block.getParent()), X86(X86Names::get(MF)),
      Location(Block.findDebugLoc(Next)), Current(&Block), End(&newLabel()) {
  MF.insert(std::next(Current->getIterator()), End);
  End->splice(End->begin(), Current, Next, Current->end());
  End->transferSuccessors(Current);
  computeAndAddLiveIns(LiveAfter, *End);
}

Sequence::~Sequence() {
  if (Current->empty() || !Current->back().isReturn())
    Current->addSuccessorWithoutProb(End);
  std::reverse(Placed.begin(), Placed.end());
  fullyRecomputeLiveIns(Placed);
}

bool Sequence::isLiveAfter(MCRegister Reg) const {
  return !LiveAfter.available(MF.getRegInfo(), Reg);
}

MachineInstrBuilder Sequence::add(unsigned Opcode) {
  return BuildMI(Current, Location, describe(MF, Opcode));
}

MachineInstrBuilder Sequence::add(unsigned Opcode, MCRegister Result) {
  return BuildMI(Current, Location, describe(MF, Opcode), Result);
}

void Sequence::push(MCRegister Reg) {
  // Only a part of the register may hold a value. That part must count as read,
  // or it looks dead to the sequence before this one, which then destroys it.
  MachineInstrBuilder Push = add(X86.PUSH64r).addReg(Reg, RegState::Undef);
  for (MCPhysReg Part :
       MF.getSubtarget().getRegisterInfo()->subregs_inclusive(Reg))
    if (LiveAfter.contains(Part))
      Push.addReg(Part, RegState::Implicit);
}

MachineBasicBlock &Sequence::newLabel() {
  return *MF.CreateMachineBasicBlock(Current->getBasicBlock());
}

void Sequence::place(MachineBasicBlock &Label) {
  if (Current->empty() || Current->back().getOpcode() != X86.TRAP)
    Current->addSuccessorWithoutProb(&Label);
  MF.insert(End->getIterator(), &Label);
  Placed.push_back(&Label);
  Current = &Label;
}

void Sequence::jumpIf(Condition When, MachineBasicBlock &Label) {
  add(X86.JCC_1).addMBB(&Label).addImm(static_cast<int>(When));
  Current->addSuccessorWithoutProb(&Label);
  place(newLabel());
}

MachineBasicBlock &Sequence::trapUnless(Condition Fine) {
  MachineBasicBlock &Passed = newLabel();
  jumpIf(Fine, Passed);
  MachineBasicBlock &Trap = *Current;
  add(X86.TRAP);
  place(Passed);
  return Trap;
}

const MachineInstrBuilder &iskios::addStackWord(const MachineInstrBuilder &MIB,
                                                int64_t Offset) {
  const X86Names &X86 = X86Names::get(*MIB->getMF());
  return MIB.addReg(X86.RSP).addImm(1).addReg(0).addImm(Offset).addReg(0);
}

void iskios::passReturnAddress(MachineInstr &Call, MCRegister Reg) {
  MachineFunction &MF = *Call.getMF();
  const X86Names &X86 = X86Names::get(MF);
  if (!Call.getPostInstrSymbol())
    Call.setPostInstrSymbol(MF, MF.getContext().createTempSymbol("return"));
  BuildMI(*Call.getParent(), Call, Call.getDebugLoc(), describe(MF, X86.LEA64r),
          Reg)
      .addReg(X86.RIP)
      .addImm(1)
      .addReg(0)
      .addSym(Call.getPostInstrSymbol())
      .addReg(0);
}

void iskios::returnThroughR10(MachineInstr &Return) {
  MachineBasicBlock &Block = *Return.getParent();
  const MachineFunction &MF = *Block.getParent();
  const X86Names &X86 = X86Names::get(MF);
  const DebugLoc &Location = Return.getDebugLoc();

  BuildMI(Block, Return, Location, describe(MF, X86.ADD64ri8), X86.RSP)
      .addReg(X86.RSP)
      .addImm(8);
  BuildMI(Block, Return, Location, describe(MF, X86.JMP64r)).addReg(X86.R10);
  Return.eraseFromParent();
}
