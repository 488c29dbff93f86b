// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CheckWriter.h"
#include "ControlFlow.h"
#include "X86Names.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#define DEBUG_TYPE "krx-range-checks"

using namespace llvm;
using namespace iskios;

ALWAYS_ENABLED_STATISTIC(NumChecks, "Range checks");
ALWAYS_ENABLED_STATISTIC(NumLeas, "Range checks that compute their address");
ALWAYS_ENABLED_STATISTIC(NumFlagSaves, "Range checks that save the flags");

CheckWriter::CheckWriter(MachineBasicBlock &Block,
                         MachineBasicBlock::iterator Next,
                         const LivePhysRegs &Live, const Registers &Trusted,
                         RangeCheckOptions Options)
    : Block(Block), Next(Next), Live(Live), Trusted(Trusted), Options(Options),
      MF(*Block.getParent()) {}

MachineInstrBuilder CheckWriter::add(unsigned Opcode) {
  return BuildMI(Block, Next, Block.findDebugLoc(Next),
                 MF.getSubtarget().getInstrInfo()->get(Opcode));
}

void CheckWriter::assemble(const std::string &Text) {
  add(TargetOpcode::INLINEASM)
      .addExternalSymbol(MF.createExternalSymbolName(Text))
      .addImm(InlineAsm::Extra_HasSideEffects);
}

MCRegister CheckWriter::freeRegister(const Address &From,
                                     bool MayBeLive) const {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  for (MCPhysReg Reg : generalRegisters(MF))
    if (Reg != From.Base && Reg != From.Index && !MRI.isReserved(Reg) &&
        (MayBeLive ? !Trusted.contains(Reg) : Live.available(MRI, Reg)))
      return Reg;
  return {};
}

void CheckWriter::compute(MCRegister Result, const Address &From) {
  add(X86Names::get(MF).LEA64r)
      .addDef(Result)
      .addReg(From.Base)
      .addImm(From.Scale)
      .addReg(From.Index)
      .add(From.Displacement)
      .addReg(0);
}

/// Neither lea nor bndcu adds the base of %gs.
Address CheckWriter::withoutSegment(Address From, MCRegister Scratch) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  add(TargetOpcode::IMPLICIT_DEF).addDef(Scratch);
  assemble("movq %gs:this_cpu_off(%rip), %" +
           StringRef(TRI.getName(Scratch)).lower());
  if (From.Base)
    compute(Scratch, {Scratch, From.Base});
  From.Base = Scratch;
  From.IsPerCPU = false;
  return From;
}

bool CheckWriter::checksInPlace(const Address &From) const {
  if (Options.UsesMPX)
    return suitsBndcu(From);
  return Options.Level >= CheckLevel::FewerLeas && From.isNearItsBase();
}

void CheckWriter::compare(const Address &From) {
  if (Options.UsesMPX)
    return assemble(bndcu(From, MF));
  // "ja" back to the limit's low byte, which is 0xcc and so traps.
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  assemble("cmpq $$krx_limit, %" + StringRef(TRI.getName(From.Base)).lower() +
           "; .byte 0x77, 0xfa");
}

void CheckWriter::check(Address From) {
  const X86Names &X86 = X86Names::get(MF);
  ++NumChecks;
  auto AllowForPush = [&] {
    if (From.Base != X86.RSP)
      return;
    if (!From.Displacement.isImm())
      refuse(MF, "it adds %rsp to a symbol");
    From.Displacement =
        MachineOperand::CreateImm(From.Displacement.getImm() + 8);
  };

  bool SavesFlags = !Options.UsesMPX && (Options.Level == CheckLevel::Plain ||
                                         Live.contains(X86.EFLAGS));
  if (SavesFlags) {
    ++NumFlagSaves;
    assemble("pushfq");
    AllowForPush();
  }

  if (!From.IsPerCPU && checksInPlace(From)) {
    compare(From);
  } else {
    ++NumLeas;
    MCRegister Scratch = freeRegister(From, /*MayBeLive=*/false);
    bool Spills = !Scratch;
    if (Spills) {
      Scratch = freeRegister(From, /*MayBeLive=*/true);
      if (!Scratch)
        refuse(MF, "no register is free for a range check; use -krx-level=2");
      add(X86.PUSH64r).addReg(Scratch, RegState::Undef);
      AllowForPush();
    }
    if (From.IsPerCPU)
      From = withoutSegment(From, Scratch);
    if (!checksInPlace(From)) {
      compute(Scratch, From);
      From = {Scratch, {}};
    }
    compare(From);
    if (Spills)
      add(X86.POP64r).addDef(Scratch);
  }

  if (SavesFlags)
    assemble("popfq");
}
