// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reads.h"
#include "ControlFlow.h"
#include "X86Names.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace iskios;

StringRef iskios::opcodeName(const MachineInstr &MI) {
  return MI.getMF()->getSubtarget().getInstrInfo()->getName(MI.getOpcode());
}

ArrayRef<MCPhysReg> iskios::generalRegisters(const MachineFunction &MF) {
  static const ArrayRef<MCPhysReg> Registers = [&] {
    const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
    for (const TargetRegisterClass *Class : TRI.regclasses())
      if (TRI.getRegClassName(Class) == StringRef("GR64_NOREX2"))
        return Class->getRegisters();
    refuse(MF, "this LLVM has no class GR64_NOREX2");
  }();
  return Registers;
}

MCRegister iskios::registerNamed(StringRef Name, const MachineFunction &MF) {
  for (MCPhysReg Reg : generalRegisters(MF))
    if (Name.equals_insensitive(
            MF.getSubtarget().getRegisterInfo()->getName(Reg)))
      return Reg;
  return {};
}

Address Address::of(const MachineInstr &MI, unsigned First) {
  auto Operand = [&](unsigned Index) { return MI.getOperand(First + Index); };
  return {Operand(0).getReg(), Operand(2).getReg(),
          unsigned(Operand(1).getImm()), Operand(3),
          Operand(4).getReg().isValid()};
}

bool Address::isChangedBy(const MachineInstr &MI) const {
  const TargetRegisterInfo *TRI = MI.getMF()->getSubtarget().getRegisterInfo();
  return (Base && MI.modifiesRegister(Base, TRI)) ||
         (Index && MI.modifiesRegister(Index, TRI));
}

bool iskios::isSafe(const Address &From, const MachineFunction &MF) {
  const X86Names &X86 = X86Names::get(MF);
  if (From.Base == X86.RSP)
    return From.isNearItsBase();
  return !From.Index && (!From.Base || From.Base == X86.RIP);
}

SmallVector<Read, 2> iskios::readsOf(const MachineInstr &MI) {
  if (MI.isInlineAsm())
    return readsOfAssembly(MI);
  StringRef Name = opcodeName(MI);
  if (Name.starts_with("REP_MOVS"))
    return {{{registerNamed("rsi", *MI.getMF()), {}}}};

  // A push and a call store too, but elsewhere.
  const MCInstrDesc &Description = MI.getDesc();
  bool Writes =
      Description.mayStore() && !MI.isCall() && !Name.starts_with("PUSH");
  if (!Description.mayLoad() || Writes || Name.starts_with("PREFETCH"))
    return {};
  for (auto [Index, Operand] : enumerate(Description.operands()))
    if (Operand.OperandType == MCOI::OPERAND_MEMORY)
      return {{Address::of(MI, Index), /*IsCertain=*/true}};
  return {};
}
