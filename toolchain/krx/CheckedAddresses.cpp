// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CheckedAddresses.h"
#include "ControlFlow.h"
#include "X86Names.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace iskios;

constexpr unsigned MostSteps = 8;

namespace {

/// To = From + Distance.
struct Move {
  MCRegister To, From;
  int64_t Distance;
};

} // namespace

static std::optional<Move> moveOf(const MachineInstr &MI) {
  auto By = [&](int64_t Distance) {
    return Move{MI.getOperand(0).getReg(), MI.getOperand(1).getReg(), Distance};
  };
  StringRef Name = opcodeName(MI);
  if (Name == "MOV64rr")
    return By(0);
  if (Name == "INC64r" || Name == "DEC64r")
    return By(1);
  if ((Name == "ADD64ri32" || Name == "SUB64ri32") && MI.getOperand(2).isImm())
    return By(MI.getOperand(2).getImm());
  if (Name == "LEA64r" && Address::of(MI, 1).isNearItsBase())
    return By(Address::of(MI, 1).Displacement.getImm());
  return {};
}

CheckedAddresses::Key CheckedAddresses::keyOf(const Address &From) {
  Key Result{From.Base.id(), From.Index.id(), From.Index ? From.Scale : 1,
             From.IsPerCPU};
  MachineOperand Displacement = From.Displacement;
  if (Displacement.isImm()) {
    Result.FarOffset =
        isNear(Displacement.getImm()) ? 0 : Displacement.getImm();
    return Result;
  }
  if (Displacement.isGlobal() && isNear(Displacement.getOffset()))
    Displacement.setOffset(0);
  raw_string_ostream(Result.Symbol) << Displacement;
  return Result;
}

/// A read that proves nothing takes only a fresh proof. What is known after a
/// read then does not depend on whether it gets a check.
bool CheckedAddresses::covers(const Read &What) const {
  auto Found = Steps.find(keyOf(What.From));
  return Found != Steps.end() && (What.IsCertain || Found->second == 0);
}

void CheckedAddresses::prove(const Address &From) { Steps[keyOf(From)] = 0; }

void CheckedAddresses::step(const MachineInstr &MI) {
  // A callee may spill a register to where it can be changed.
  if (MI.isCall() || isAssemblyCall(MI) || MI.isIndirectBranch())
    return Steps.clear();

  const MachineFunction &MF = *MI.getMF();
  const TargetRegisterInfo *TRI = MF.getSubtarget().getRegisterInfo();
  SmallVector<std::pair<Key, unsigned>> Moved;
  if (std::optional<Move> Step = moveOf(MI); Step && isNear(Step->Distance)) {
    unsigned To = Step->To.id(), From = Step->From.id();
    unsigned More = Step->Distance != 0;
    if (Step->From == X86Names::get(MF).RSP)
      Moved.emplace_back(Key{To}, More);
    else if (auto Found = Steps.find({From}); Found != Steps.end())
      Moved.emplace_back(Key{To}, Found->second + More);
    for (auto &[Known, Count] : Steps)
      if (To == From && Known.Base != Known.Index &&
          (Known.Base == To ||
           (Known.Index == To && isNear(Step->Distance * Known.Scale))))
        Moved.emplace_back(Known, Count + More);
  }

  auto IsChanged = [&](unsigned Reg) {
    return Reg && MI.modifiesRegister(Reg, TRI);
  };
  for (auto It = Steps.begin(); It != Steps.end();)
    It = IsChanged(It->first.Base) || IsChanged(It->first.Index)
             ? Steps.erase(It)
             : std::next(It);
  for (auto &[Known, Count] : Moved)
    if (Count <= MostSteps)
      Steps.emplace(Known, Count);
}

bool CheckedAddresses::meet(const CheckedAddresses &Other) {
  bool Changed = false;
  for (auto It = Steps.begin(); It != Steps.end();) {
    auto Found = Other.Steps.find(It->first);
    if (Found == Other.Steps.end()) {
      It = Steps.erase(It);
      Changed = true;
      continue;
    }
    Changed |= Found->second > It->second;
    It->second = std::max(It->second, Found->second);
    ++It;
  }
  return Changed;
}

void CheckedAddresses::addRegistersTo(SmallSet<unsigned, 16> &Registers) const {
  for (const auto &[Known, Count] : Steps) {
    Registers.insert(Known.Base);
    Registers.insert(Known.Index);
  }
}
