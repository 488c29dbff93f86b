// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Frame.h"
#include "ControlFlow.h"
#include "X86Names.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace iskios;

static std::optional<int64_t> bytesPushedBy(const MachineInstr &MI) {
  const MachineFunction &MF = *MI.getMF();
  const X86Names &X86 = X86Names::get(MF);
  unsigned Opcode = MI.getOpcode();

  // Assembly names %rsp only so as to stay inside the frame.
  if (MI.isCall() || MI.isReturn() || MI.isInlineAsm() ||
      MI.isMetaInstruction() ||
      !MI.modifiesRegister(X86.RSP, MF.getSubtarget().getRegisterInfo()))
    return 0;
  if (is_contained({X86.PUSH64r, X86.PUSH64rmm, X86.PUSH64i32}, Opcode))
    return WordSize;
  if (Opcode == X86.POP64r && MI.getOperand(0).getReg() != X86.RSP)
    return -WordSize;
  // The padding lies above the body, whose words are counted from %rsp.
  if (Opcode == X86.AND64ri32 && MI.getFlag(MachineInstr::FrameSetup))
    return 0;
  if (Opcode == X86.SUB64ri32 && MI.getOperand(2).isImm())
    return MI.getOperand(2).getImm();
  if (Opcode == X86.ADD64ri32 && MI.getOperand(2).isImm())
    return -MI.getOperand(2).getImm();
  if (Opcode == X86.LEA64r && MI.getOperand(1).getReg() == X86.RSP &&
      !MI.getOperand(3).getReg() && MI.getOperand(4).isImm())
    return -MI.getOperand(4).getImm();
  return std::nullopt;
}

static bool hasFramePointer(const MachineFunction &MF) {
  return MF.getSubtarget().getFrameLowering()->hasFP(MF);
}

bool iskios::dropCopiesToRSP(MachineFunction &MF) {
  if (MF.getFrameInfo().hasVarSizedObjects())
    return false;
  const X86Names &X86 = X86Names::get(MF);
  bool Changed = false;
  for (MachineBasicBlock &Block : MF)
    for (MachineInstr &MI : make_early_inc_range(Block))
      if (MI.getOpcode() == X86.MOV64rr &&
          MI.getOperand(0).getReg() == X86.RSP &&
          (MI.getOperand(1).getReg() != X86.RBP || !hasFramePointer(MF))) {
        MI.eraseFromParent();
        Changed = true;
      }
  return Changed;
}

/// How far below %rbp an epilogue puts %rsp, if \p MI is such a move.
static std::optional<int64_t> bytesBelowRBP(const MachineInstr &MI) {
  const X86Names &X86 = X86Names::get(*MI.getMF());
  if (!is_contained({X86.MOV64rr, X86.LEA64r}, MI.getOpcode()) ||
      MI.getOperand(0).getReg() != X86.RSP ||
      MI.getOperand(1).getReg() != X86.RBP || !hasFramePointer(*MI.getMF()))
    return std::nullopt;
  return MI.getOpcode() == X86.LEA64r ? -MI.getOperand(4).getImm() : 0;
}

static std::optional<int> depthAfter(const MachineInstr &MI, int Depth) {
  std::optional<int64_t> Bytes = bytesBelowRBP(MI);
  // %rbp is the first word to be pushed, and points to itself.
  if (Bytes)
    Depth = 1;
  else
    Bytes = bytesPushedBy(MI);
  if (!Bytes || *Bytes % WordSize)
    return std::nullopt;
  return Depth + *Bytes / WordSize;
}

std::optional<Frame> Frame::of(const MachineFunction &MF) {
  if (MF.getFrameInfo().hasVarSizedObjects())
    return std::nullopt;
  Frame Result;
  int AfterPrologue = 0, AtCalls = INT_MAX;
  DenseMap<const MachineBasicBlock *, int> AtStart{{&MF.front(), 0}};

  for (const MachineBasicBlock *Block : depth_first(&MF)) {
    int Depth = AtStart.at(Block);
    for (const MachineInstr &MI : *Block) {
      std::optional<int> After = depthAfter(MI, Depth);
      if (!After)
        return std::nullopt;
      if (isCall(MI))
        AtCalls = std::min(AtCalls, Depth);
      if (MI.getFlag(MachineInstr::FrameSetup))
        AfterPrologue = std::max(AfterPrologue, *After);
      Result.Before[&MI] = Depth;
      Depth = *After;
    }
    Result.AtEnd[Block] = Depth;
    // Paths that cannot happen may meet in an empty block at any depth.
    for (const MachineBasicBlock *Next : Block->successors())
      if (AtStart.try_emplace(Next, Depth).first->second != Depth &&
          !(Next->empty() && Next->succ_empty()))
        return std::nullopt;
  }
  Result.Body = std::min(AfterPrologue, AtCalls);
  if (Result.Body < 0 || Result.AtEnd.size() != MF.size())
    return std::nullopt;
  return Result;
}

int Frame::depthBefore(const MachineBasicBlock &Block,
                       MachineBasicBlock::const_iterator Place) const {
  return Place == Block.end() ? AtEnd.at(&Block) : Before.at(&*Place);
}

bool Frame::isLeftBy(const MachineInstr &MI) const {
  int Depth = Before.at(&MI);
  return Depth >= Body && (bytesBelowRBP(MI) || *depthAfter(MI, Depth) < Body);
}

void Frame::addLanding(const MachineBasicBlock &Landing,
                       const MachineBasicBlock &Next) {
  int Depth = depthBefore(Next, Next.begin());
  AtEnd[&Landing] = Depth;
}
