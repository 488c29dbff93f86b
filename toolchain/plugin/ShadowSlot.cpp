// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//   <save>     =      cmp  %r10, SLOT(%rsp)    # only with -iskios-swo
//                     je   1f                  #
//                     <write>
//                  1:
//
//   <write>    =      <push the live ones of %rax, %rcx and %rdx>
//                     xor  %ecx, %ecx
//                     rdpkru
//                     <flip the write-disable bit>
//                     mov  %r10, SLOT(%rsp)
//                     xor  %ecx, %ecx
//                     <flip the write-disable bit>
//                     <pop>
//
//              or     lea  1f(%rip), %r11      # with -iskios-shared-writes
//                     call __pkk_save_<plane>_<word>
//
//   <reload>   =      mov  SLOT(%rsp), %r10

#include "ShadowSlot.h"
#include "ControlFlow.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace iskios;

int64_t ShadowSlot::displacement(size_t Pushed) const {
  return Options.Offset + Plane * Options.planeSize() +
         (Word + Pushed) * WordSize;
}

/// Ring 3 can jump to any wrpkru in the kernel, and a hijacked branch can
/// reach one with any %eax: hence the two checks.
void ShadowSlot::flipWriteDisable(Sequence &Code, uint16_t Expected) const {
  if (Options.InBatches)
    Code.add(X86.MOV16ri, X86.AX).addImm(static_cast<int16_t>(Expected));
  else
    Code.add(X86.XOR32ri, X86.EAX).addReg(X86.EAX).addImm(writeDisableBit());
  Code.add(X86.WRPKRUr);
  Code.add(X86.MOV64rs, X86.RCX).addReg(X86.CS);
  Code.add(X86.TEST8ri).addReg(X86.CL).addImm(3);
  MachineBasicBlock &Trap = Code.trapUnless(Condition::Equal);
  Code.add(X86.CMP16ri).addReg(X86.AX).addImm(static_cast<int16_t>(Expected));
  Code.jumpIf(Condition::NotEqual, Trap);
}

void ShadowSlot::jumpToEndIfSaved(Sequence &Code, int Pushed) const {
  MachineBasicBlock *Write = Protected.size() > 1 ? &Code.newLabel() : nullptr;
  for (auto [Index, Reg] : enumerate(Protected)) {
    addStackWord(Code.add(X86.CMP64mr), displacement(Pushed + Index))
        .addReg(Reg);
    if (Reg == Protected.back())
      Code.jumpIf(Condition::Equal, Code.endLabel());
    else
      Code.jumpIf(Condition::NotEqual, *Write);
  }
  if (Write)
    Code.place(*Write);
}

void ShadowSlot::writeInline(Sequence &Code, int Pushed) const {
  auto ClearECX = [&] {
    Code.add(X86.XOR32rr, X86.ECX)
        .addReg(X86.ECX, RegState::Undef)
        .addReg(X86.ECX, RegState::Undef);
  };
  SmallVector<MCRegister, 3> Spilled{X86.RAX, X86.RCX, X86.RDX};
  erase_if(Spilled, [&](MCRegister Reg) { return !Code.isLiveAfter(Reg); });

  for (MCRegister Reg : Spilled)
    Code.push(Reg);
  ClearECX();
  Code.add(X86.RDPKRUr);
  flipWriteDisable(Code, Options.ShutPKRU ^ writeDisableBit());
  for (auto [Index, Reg] : enumerate(Protected))
    addStackWord(Code.add(X86.MOV64mr),
                 displacement(Pushed + Spilled.size() + Index))
        .addReg(Reg);
  ClearECX();
  flipWriteDisable(Code, Options.ShutPKRU);
  for (MCRegister Reg : reverse(Spilled))
    Code.add(X86.POP64r, Reg);
}

/// The routine keeps every register but %r10, %r11 and the flags.
void ShadowSlot::callSharedWrite(Sequence &Code, int Pushed) const {
  std::string Name =
      ("__pkk_save_" + Twine(Plane) + "_" + Twine(Word + Pushed)).str();
  MachineFunction &MF = *Code.endLabel().getParent();
  passReturnAddress(*Code.add(X86.CALL64pcrel32)
                         .addExternalSymbol(MF.createExternalSymbolName(Name))
                         .addReg(X86.R10, RegState::Implicit)
                         .addReg(X86.R11, RegState::Implicit)
                         .addReg(X86.EFLAGS, RegState::ImplicitDefine),
                    X86.R11);
}

void ShadowSlot::save(const ShadowAccess &Access) const {
  // The save of a later call may have split the block.
  MachineBasicBlock &Block =
      Access.Next ? *Access.Next->getParent() : *Access.Block;
  Sequence Code(Block, Access.place());
  if (Code.isLiveAfter(X86.EFLAGS))
    refuse(*Block.getParent(), "the flags are live across a call");

  if (Options.SkipUnchanged)
    jumpToEndIfSaved(Code, Access.Pushed);
  if (Options.SharedWrites && Protected.size() == 1 &&
      Word + Access.Pushed < SharedWords && !Code.isLiveAfter(X86.R11))
    callSharedWrite(Code, Access.Pushed);
  else
    writeInline(Code, Access.Pushed);
}

MachineInstr &ShadowSlot::reload(const ShadowAccess &Access) const {
  MachineBasicBlock &Block = *Access.Block;
  const TargetInstrInfo &TII =
      *Block.getParent()->getSubtarget().getInstrInfo();
  DebugLoc Location = Block.findPrevDebugLoc(Access.place());
  for (auto [Index, Reg] : enumerate(Protected))
    addStackWord(
        BuildMI(Block, Access.place(), Location, TII.get(X86.MOV64rm), Reg),
        displacement(Access.Pushed + Index));
  return *std::prev(Access.place(), Protected.size());
}
