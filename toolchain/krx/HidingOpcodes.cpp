// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HidingOpcodes.h"
#include "X86Names.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;
using namespace iskios;

static HidingOpcodes findAll(const MachineFunction &MF) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  const X86Names &X86 = X86Names::get(MF);
  bool Is32Bit = MF.getDataLayout().getPointerSize() == 4;

  auto Find = [&](StringRef Wide, StringRef Narrow) {
    StringRef Name = Is32Bit ? Narrow : Wide;
    for (unsigned Opcode = 0; Opcode < TII.getNumOpcodes(); ++Opcode)
      if (TII.getName(Opcode) == Name)
        return Opcode;
    reportFatalUsageError("iskios: this LLVM has no opcode " + Name);
  };
  auto Word = [&](MCRegister Wide) -> MCRegister {
    return Is32Bit ? MCRegister(*TRI.subregs(Wide).begin()) : Wide;
  };
  SmallVector<MCRegister> Scratch{X86.R11, X86.R10, X86.RAX, X86.RCX, X86.RDX};
  if (Is32Bit)
    Scratch = {Word(X86.RCX), Word(X86.RDX), Word(X86.RAX)};

  return {Is32Bit,
          Is32Bit ? 4 : 8,
          Word(X86.RSP),
          Scratch,
          Find("INT3", "INT3"),
          Find("ADD64ri32", "ADD32ri"),
          Find("MOV64rm", "MOV32rm"),
          Find("MOV64mi32", "MOV32mi"),
          Find("XOR64mr", "XOR32mr"),
          Find("PUSH64r", "PUSH32r"),
          Find("POP64r", "POP32r"),
          Find("PUSH64rmm", "PUSH32rmm"),
          Find("POP64rmm", "POP32rmm"),
          Find("PLEA64r", "PLEA32r"),
          Find("RET64", "RET32"),
          Find("TAILJMPd64", "TAILJMPd"),
          Find("TAILJMPd64_CC", "TAILJMPd_CC"),
          Find("TAILJMPr64", "TAILJMPr"),
          Find("TAILJMPm64", "TAILJMPm")};
}

const HidingOpcodes &HidingOpcodes::get(const MachineFunction &MF) {
  static const HidingOpcodes Opcodes = findAll(MF);
  return Opcodes;
}

const MachineInstrBuilder &iskios::addStackSlot(const MachineInstrBuilder &MIB,
                                                int Words) {
  const HidingOpcodes &Op = HidingOpcodes::get(*MIB->getMF());
  return MIB.addReg(Op.StackPointer)
      .addImm(1)
      .addReg(0)
      .addImm(Words * Op.WordSize)
      .addReg(0);
}

MachineInstrBuilder iskios::emitBefore(MachineBasicBlock &Block,
                                       MachineBasicBlock::iterator Next,
                                       unsigned Opcode) {
  return BuildMI(Block, Next, Block.findDebugLoc(Next),
                 Block.getParent()->getSubtarget().getInstrInfo()->get(Opcode));
}

MachineBasicBlock &iskios::appendPhantom(MachineFunction &MF, unsigned Traps) {
  MachineBasicBlock &Phantom = *MF.CreateMachineBasicBlock();
  MF.push_back(&Phantom);
  while (Traps--)
    emitBefore(Phantom, Phantom.end(), HidingOpcodes::get(MF).INT3);
  return Phantom;
}

bool iskios::isPhantom(const MachineBasicBlock &Block) {
  unsigned INT3 = HidingOpcodes::get(*Block.getParent()).INT3;
  return !Block.isEntryBlock() && Block.pred_empty() && !Block.empty() &&
         all_of(Block,
                [&](const MachineInstr &MI) { return MI.getOpcode() == INT3; });
}
