// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Exits.h"
#include "ControlFlow.h"
#include "HidingOpcodes.h"
#include "X86Names.h"
#include "llvm/CodeGen/LivePhysRegs.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace iskios;

SmallVector<MachineInstr *> iskios::callsOf(MachineFunction &MF) {
  SmallVector<MachineInstr *> Calls;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block)
      if (MI.isCall() && !MI.isReturn() &&
          MI.getOpcode() != TargetOpcode::FENTRY_CALL)
        Calls.push_back(&MI);
  return Calls;
}

/// A conditional tail call reads and defines each register that is live when it
/// is not taken. Only the other reads are its arguments.
static void copyArguments(const MachineInstr &Conditional,
                          const MachineInstrBuilder &Jump) {
  MCRegister Flags = X86Names::get(*Conditional.getMF()).EFLAGS;
  SmallVector<Register> Ignored;
  for (const MachineOperand &Operand : Conditional.all_defs())
    Ignored.push_back(Operand.getReg());
  for (const MachineOperand &Operand : Conditional.implicit_operands()) {
    if (Operand.isRegMask()) {
      Jump.add(Operand);
    } else if (Operand.isReg() && Operand.readsReg() &&
               Operand.getReg() != Flags) {
      if (auto *Found = find(Ignored, Operand.getReg()); Found != Ignored.end())
        Ignored.erase(Found);
      else
        Jump.addReg(Operand.getReg(), RegState::Implicit);
    }
  }
}

static MachineInstr &makeUnconditional(MachineInstr &Conditional) {
  MachineBasicBlock &Block = *Conditional.getParent();
  MachineFunction &MF = *Block.getParent();
  const X86Names &X86 = X86Names::get(MF);

  MachineBasicBlock &Taken = *MF.CreateMachineBasicBlock(Block.getBasicBlock());
  MF.push_back(&Taken);
  MachineInstrBuilder Jump =
      emitBefore(Taken, Taken.end(), HidingOpcodes::get(MF).TailCall)
          .add(Conditional.getOperand(0));
  copyArguments(Conditional, Jump);
  Jump->setDebugLoc(Conditional.getDebugLoc());
  recomputeLiveIns(Taken);

  emitBefore(Conditional, X86.JCC_1)
      .addMBB(&Taken)
      .add(Conditional.getOperand(1));
  Block.addSuccessor(&Taken, BranchProbability(1, 2));
  Block.normalizeSuccProbs();
  if (Conditional.shouldUpdateAdditionalCallInfo())
    MF.moveAdditionalCallInfo(&Conditional, Jump);
  Conditional.eraseFromParent();
  return *Jump;
}

SmallVector<MachineInstr *> iskios::isolateExits(MachineFunction &MF) {
  const HidingOpcodes &Op = HidingOpcodes::get(MF);
  SmallVector<MachineInstr *> Exits;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : Block.terminators())
      if (MI.isReturn())
        Exits.push_back(&MI);

  for (MachineInstr *&Exit : Exits)
    if (Exit->getOpcode() == Op.TailCallIf)
      Exit = &makeUnconditional(*Exit);
    else if (!is_contained({Op.Return, Op.TailCall, Op.TailCallRegister,
                            Op.TailCallMemory},
                           Exit->getOpcode()))
      refuse(MF, "it leaves by neither a plain ret nor a tail call");
  return Exits;
}

static bool mustPreserve(const MachineFunction &MF, MCRegister Reg) {
  for (const MCPhysReg *Saved = MF.getRegInfo().getCalleeSavedRegs(); *Saved;
       ++Saved)
    if (*Saved == Reg)
      return true;
  return false;
}

bool iskios::isFreeBefore(const MachineInstr &MI, MCRegister Reg) {
  const MachineFunction &MF = *MI.getMF();
  if (MI.readsRegister(Reg, MF.getSubtarget().getRegisterInfo()))
    return false;
  if (MI.isReturn())
    return !mustPreserve(MF, Reg);
  return any_of(MI.operands(), [&](const MachineOperand &Operand) {
    return Operand.isRegMask() && Operand.clobbersPhysReg(Reg);
  });
}

bool iskios::isFreeOnEntry(const MachineFunction &MF, MCRegister Reg) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  return !mustPreserve(MF, Reg) &&
         none_of(MF.front().liveins(), [&](const auto &Live) {
           return TRI.regsOverlap(Live.PhysReg, Reg);
         });
}

static MCRegister firstFree(const MachineFunction &MF,
                            function_ref<bool(MCRegister)> IsFree) {
  const HidingOpcodes &Op = HidingOpcodes::get(MF);
  for (MCRegister Reg : Op.Scratch)
    if (IsFree(Reg))
      return Reg;
  if (Op.Is32Bit)
    return MCRegister::NoRegister;
  refuse(MF, "a calling convention leaves no register free");
}

MCRegister iskios::scratchBefore(const MachineInstr &MI) {
  return firstFree(*MI.getMF(),
                   [&](MCRegister Reg) { return isFreeBefore(MI, Reg); });
}

MCRegister iskios::scratchOnEntry(const MachineFunction &MF) {
  return firstFree(MF, [&](MCRegister Reg) { return isFreeOnEntry(MF, Reg); });
}
