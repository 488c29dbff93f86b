// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HidingOpcodes.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace iskios;

const HidingOpcodes &HidingOpcodes::get(const MachineFunction &MF) {
  auto Find = [&](StringRef Name) {
    const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
    for (unsigned Opcode = 0; Opcode < TII.getNumOpcodes(); ++Opcode)
      if (TII.getName(Opcode) == Name)
        return Opcode;
    reportFatalUsageError("iskios: this LLVM has no opcode " + Name);
  };
  static const HidingOpcodes Opcodes{Find("INT3"), Find("MOV64mi32"),
                                     Find("PLEA64r"), Find("POP64rmm"),
                                     Find("XOR64mr")};
  return Opcodes;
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
