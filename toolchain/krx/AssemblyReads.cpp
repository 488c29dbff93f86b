// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Finds the reads in the text of inline assembly.

#include "Reads.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace iskios;

namespace {

class Statements {
public:
  Statements(const MachineInstr &Assembly);
  void take(StringRef Statement);

  SmallVector<Read, 2> Reads;

private:
  std::optional<unsigned> operandNamed(StringRef Text,
                                       InlineAsm::Flag &Kind) const;
  MCRegister registerIn(StringRef Text) const;
  std::optional<Address> addressIn(StringRef Text) const;
  bool holdsInput(MCRegister Reg) const;
  void add(std::optional<Address> From);

  const MachineInstr &Assembly;
  const MachineFunction &MF;
  const TargetRegisterInfo *TRI;
  /// The index of the flag that starts each of $0, $1 and so on.
  SmallVector<unsigned> Flags;
  SmallVector<MCRegister> Written;
};

} // namespace

Statements::Statements(const MachineInstr &Assembly)
    : Assembly(Assembly), MF(*Assembly.getMF()),
      TRI(MF.getSubtarget().getRegisterInfo()) {
  for (unsigned Index = InlineAsm::MIOp_FirstOperand;
       Index < Assembly.getNumOperands() && Assembly.getOperand(Index).isImm();
       ++Index) {
    Flags.push_back(Index);
    Index += InlineAsm::Flag(Assembly.getOperand(Index).getImm())
                 .getNumOperandRegisters();
  }
}

/// The first machine operand of "$1" or "${1:q}".
std::optional<unsigned> Statements::operandNamed(StringRef Text,
                                                 InlineAsm::Flag &Kind) const {
  unsigned Number;
  if (!Text.consume_front("$"))
    return {};
  Text.consume_front("{");
  if (Text.consumeInteger(10, Number) || Number >= Flags.size())
    return {};
  Kind = InlineAsm::Flag(Assembly.getOperand(Flags[Number]).getImm());
  return Flags[Number] + 1;
}

MCRegister Statements::registerIn(StringRef Text) const {
  Text = Text.trim();
  if (Text.consume_front("%"))
    return registerNamed(Text, MF);
  InlineAsm::Flag Kind;
  std::optional<unsigned> Index = operandNamed(Text, Kind);
  if (!Index || Kind.isMemKind() || !Assembly.getOperand(*Index).isReg())
    return {};
  return Assembly.getOperand(*Index).getReg();
}

std::optional<Address> Statements::addressIn(StringRef Text) const {
  Text.consume_front("*");
  bool IsPerCPU = Text.consume_front("%gs:");
  Address From;

  // A written displacement is taken to be near, and so needs no value.
  auto [Before, Inside] = Text.ltrim("0123456789*+- ").split('(');
  InlineAsm::Flag Kind;
  if (std::optional<unsigned> Index = operandNamed(Before, Kind)) {
    if (Kind.isMemKind())
      From = Address::of(Assembly, *Index);
    else if (Before.ends_with(":a}") && Assembly.getOperand(*Index).isReg())
      From.Base = registerIn(Before);
    else
      return {};
  } else if (Before.empty() && Inside.consume_back(")")) {
    auto [Base, Rest] = Inside.split(',');
    auto [Scaled, Scale] = Rest.split(',');
    From.Base = registerIn(Base);
    From.Index = registerIn(Scaled);
    if (!From.Base || (!Scaled.empty() && !From.Index) ||
        (!Scale.empty() && Scale.trim().getAsInteger(10, From.Scale)))
      return {};
  } else {
    return {};
  }
  From.IsPerCPU |= IsPerCPU;
  return From;
}

bool Statements::holdsInput(MCRegister Reg) const {
  auto Overlaps = [&](MCRegister Other) {
    return TRI->regsOverlap(Reg, Other);
  };
  return !Reg ||
         (is_contained(generalRegisters(MF), Reg) &&
          Assembly.readsRegister(Reg, TRI) && none_of(Written, Overlaps));
}

void Statements::add(std::optional<Address> From) {
  if (From && holdsInput(From->Base) && holdsInput(From->Index))
    Reads.push_back({*From});
}

static SmallVector<StringRef, 3> splitOperands(StringRef Text) {
  SmallVector<StringRef, 3> Operands;
  size_t Start = 0;
  bool Inside = false;
  for (auto [Index, Letter] : enumerate(Text)) {
    Inside = Letter == '(' || (Inside && Letter != ')');
    if (Letter == ',' && !Inside) {
      Operands.push_back(Text.slice(Start, Index).trim());
      Start = Index + 1;
    }
  }
  Operands.push_back(Text.substr(Start).trim());
  return Operands;
}

void Statements::take(StringRef Statement) {
  static const Regex Preamble(
      "^[[:space:]]*([[:alnum:]_.]*(\\$\\{:uid\\})?[[:alnum:]_]*:|"
      "(lock|rep|repe|repne|repz|repnz|cs|ds)[[:space:]])");
  static const Regex FromSource("^(movs|lods|cmps|outs)[bwlq]$");
  static const Regex FromDestination("^(scas|cmps)[bwlq]$");
  static const Regex Compares("^(cmp|test|bt)[bwlq]?$");
  static const Regex ReadsNothing(
      "^(lea|nop|prefetch|clflush|clwb|invlpg|set|s[gil]dt|str|stmxcsr|fn?st|"
      "f[nx]save|xsave|pop[wq]?$|inc|dec|neg|not|xchg|cmpxchg)");

  for (SmallVector<StringRef> Match; Preamble.match(Statement, &Match);)
    Statement = Statement.drop_front(Match[0].size());
  Statement = Statement.trim();
  if (Statement.empty() || !isAlpha(Statement.front()))
    return;
  auto [Mnemonic, Rest] = getToken(Statement);

  if (FromSource.match(Mnemonic))
    add(Address{registerNamed("rsi", MF), {}});
  if (FromDestination.match(Mnemonic))
    add(Address{registerNamed("rdi", MF), {}});

  SmallVector<StringRef, 3> Operands = splitOperands(Rest);
  bool WritesLast = Operands.size() > 1 && !Compares.match(Mnemonic);
  if (!ReadsNothing.match(Mnemonic))
    for (StringRef Operand : ArrayRef(Operands).drop_back(WritesLast))
      add(addressIn(Operand));
  if (MCRegister Reg = registerIn(Operands.back()); Reg && WritesLast)
    Written.push_back(Reg);
}

SmallVector<Read, 2> iskios::readsOfAssembly(const MachineInstr &Assembly) {
  Statements Found(Assembly);
  StringRef Text =
      Assembly.getOperand(InlineAsm::MIOp_AsmString).getSymbolName();
  for (StringRef Line : split(Text, '\n'))
    for (StringRef Part : split(Line.split('#').first.split("/*").first, ';'))
      Found.take(Part);
  return Found.Reads;
}
