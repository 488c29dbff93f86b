// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ControlFlow.h"
#include "X86Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace iskios;

void iskios::refuse(const MachineFunction &MF, const Twine &Reason) {
  // Clang would dress a fatal error up as a crash of its own.
  WithColor::error() << "iskios: in " << MF.getName() << ": " << Reason << "\n";
  sys::RunInterruptHandlers();
  std::_Exit(EXIT_FAILURE);
}

static StringRef withoutLabels(StringRef Statement) {
  for (;;) {
    Statement = Statement.trim();
    // "${:uid}" makes a label unique, and its colon ends nothing.
    size_t Colon = Statement.find(':');
    while (Colon != StringRef::npos && Colon > 0 && Statement[Colon - 1] == '{')
      Colon = Statement.find(':', Colon + 1);
    if (Colon == StringRef::npos ||
        Statement.take_front(Colon).find_first_of(" \t") != StringRef::npos)
      return Statement;
    Statement = Statement.drop_front(Colon + 1);
  }
}

/// The instructions and directives of inline assembly.
static SmallVector<StringRef> statements(const MachineInstr &Assembly) {
  SmallVector<StringRef> Result;
  StringRef Text =
      Assembly.getOperand(InlineAsm::MIOp_AsmString).getSymbolName();
  for (StringRef Line : split(Text, '\n'))
    for (StringRef Part : split(Line.split('#').first.split("/*").first, ';'))
      if (StringRef Statement = withoutLabels(Part); !Statement.empty())
        Result.push_back(Statement);
  return Result;
}

static bool isCallStatement(StringRef Statement) {
  Statement.consume_front_insensitive("cs ");
  StringRef Mnemonic = Statement.ltrim().take_while(isAlnum);
  return Mnemonic.equals_insensitive("call") ||
         Mnemonic.equals_insensitive("callq");
}

bool iskios::isAssemblyCall(const MachineInstr &MI) {
  return MI.isInlineAsm() && any_of(statements(MI), isCallStatement);
}

void iskios::requireCallsComeLast(const MachineInstr &Assembly) {
  // Code in a pushed section is an alternative to the code before it, so it
  // does not follow that code's call.
  unsigned Depth = 0;
  bool CalledAnywhere = false, CalledInSection = false, NamedReturn = false;
  for (StringRef Statement : statements(Assembly)) {
    if (Statement.starts_with(".pushsection")) {
      ++Depth;
      CalledInSection = false;
    } else if (Statement.starts_with(".popsection")) {
      --Depth;
    } else if (!Statement.starts_with(".")) {
      if (Depth ? CalledInSection : CalledAnywhere)
        refuse(*Assembly.getMF(),
               "inline assembly goes on after a call, with '" + Statement +
                   "'; load the call's return address into %r10");
      if (isCallStatement(Statement) && !NamedReturn)
        CalledAnywhere = CalledInSection = true;
      NamedReturn = Statement.starts_with("lea") && Statement.ends_with("%r10");
    }
  }
}

Transfer iskios::classify(const MachineInstr &MI) {
  const MachineFunction &MF = *MI.getMF();
  const X86Names &X86 = X86Names::get(MF);
  unsigned Opcode = MI.getOpcode();

  if (isAssemblyCall(MI)) {
    if (Opcode == TargetOpcode::INLINEASM_BR)
      refuse(MF, "a call inside asm goto is not supported");
    return Transfer::AssemblyCall;
  }
  if (Opcode == X86.CALL64pcrel32)
    return Transfer::DirectCall;
  if (is_contained({X86.CALL64r, X86.CALL64m}, Opcode))
    return Transfer::IndirectCall;
  if (is_contained({X86.JMP64r, X86.JMP64m, X86.TAILJMPr64, X86.TAILJMPm64},
                   Opcode))
    return Transfer::IndirectJump;
  if (Opcode == X86.RET64)
    return Transfer::Return;
  if (is_contained({X86.TAILJMPd64, X86.TAILJMPd64_CC}, Opcode) ||
      Opcode == TargetOpcode::FENTRY_CALL)
    return Transfer::None;
  if (MI.isCall() || MI.isReturn() || MI.isIndirectBranch())
    refuse(MF, "cannot protect " +
                   MF.getSubtarget().getInstrInfo()->getName(Opcode));
  return Transfer::None;
}

bool iskios::isCall(const MachineInstr &MI) {
  return is_contained(
      {Transfer::DirectCall, Transfer::IndirectCall, Transfer::AssemblyCall},
      classify(MI));
}

bool iskios::neverReturns(const MachineInstr &Call) {
  if (Call.isInlineAsm())
    return false;
  const MachineOperand &Target = Call.getOperand(0);
  if (Target.isGlobal())
    if (const auto *Callee = dyn_cast<Function>(Target.getGlobal()))
      if (Callee->doesNotReturn())
        return true;
  // The compiler's own noreturn calls are known only by what follows them.
  const MachineBasicBlock *Block = Call.getParent();
  auto After = std::next(Call.getIterator());
  while (std::all_of(After, Block->instr_end(), [](const MachineInstr &MI) {
    return MI.isMetaInstruction();
  })) {
    if (Block->succ_empty() || !Block->getNextNode())
      return true;
    Block = Block->getNextNode();
    After = Block->instr_begin();
  }
  return false;
}

MachineBasicBlock::iterator iskios::startOfBody(MachineFunction &MF) {
  MachineBasicBlock &Entry = MF.front();
  if (!Entry.pred_empty())
    refuse(MF, "a loop leads back to its first instruction");
  for (MachineInstr &MI : Entry)
    if (MI.getOpcode() == TargetOpcode::FENTRY_CALL)
      return std::next(MachineBasicBlock::iterator(MI));
  return Entry.begin();
}

void iskios::requirePlainConvention(const MachineFunction &MF) {
  const X86Names &X86 = X86Names::get(MF);
  const TargetSubtargetInfo &Target = MF.getSubtarget();

  if (MF.getFunction().hasFnAttribute(Attribute::FnRetThunkExtern) ||
      Target.checkFeatures("+retpoline-indirect-calls") ||
      Target.checkFeatures("+retpoline-indirect-branches"))
    refuse(MF, "retpolines and return thunks branch through the stack");
  for (const MCPhysReg *Reg = MF.getRegInfo().getCalleeSavedRegs(); *Reg; ++Reg)
    if (*Reg == X86.R10)
      refuse(MF, "its calling convention preserves %r10");
  for (const MachineBasicBlock &Block : MF)
    for (const MachineInstr &MI : Block)
      for (const MachineOperand &Operand : MI.operands())
        if (Operand.isRegMask() && !Operand.clobbersPhysReg(X86.R10))
          refuse(MF, "a callee's calling convention preserves %r10");
}
