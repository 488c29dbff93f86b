// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The return-address encryption of kR^X (section 5.2.2, scheme X). Each
// function has a key, which the kernel draws and keeps where no checked read
// reaches.
//
//   f: <body>    =>   f: <xor>              <xor>   =   mov  key(%rip), %r11
//      call g            <body>                         xor  %r11, (%rsp)
//      ret               call g
//                        movq $0, -8(%rsp)  # what g decrypted
//                        <xor>
//                        ret
//
// On i386 the key is read through %cs, since the data segments end below it.

#include "ControlFlow.h"
#include "Dice.h"
#include "Exits.h"
#include "HidingOpcodes.h"
#include "KrxPasses.h"
#include "X86Names.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

#define DEBUG_TYPE "krx-xor-keys"

using namespace llvm;
using namespace iskios;

ALWAYS_ENABLED_STATISTIC(NumKeys, "Functions with a key");
ALWAYS_ENABLED_STATISTIC(NumDecryptions, "Exits that decrypt");
ALWAYS_ENABLED_STATISTIC(NumZaps, "Return sites that zap");

namespace {

class XorKeys : public MachineFunctionPass {
public:
  static inline char ID = 0;
  XorKeys() : MachineFunctionPass(ID) {}
  StringRef getPassName() const override { return "kR^X xor keys"; }
  bool doInitialization(Module &M) override;
  bool runOnMachineFunction(MachineFunction &MF) override;

private:
  GlobalVariable &keyOf(Function &F);
  void decryptResult(Instruction &ReturnAddress);

  DenseMap<const Function *, GlobalVariable *> Keys;
};

} // namespace

GlobalVariable &XorKeys::keyOf(Function &F) {
  GlobalVariable *&Key = Keys[&F];
  if (!Key) {
    // No secret, but with zero a missing xor would go unnoticed.
    IntegerType *Word = F.getDataLayout().getIntPtrType(F.getContext());
    Constant *Initial =
        ConstantInt::get(Word, Dice("", F, "key").roll() & Word->getBitMask());
    Key = new GlobalVariable(*F.getParent(), Initial->getType(),
                             /*isConstant=*/false, GlobalValue::PrivateLinkage,
                             Initial, "krx_key." + F.getName());
    Key->setSection(".krx_keys");
    Key->setAlignment(F.getDataLayout().getPointerABIAlignment(0));
    Key->setExternallyInitialized(true);
  }
  return *Key;
}

/// Either is volatile, so that the key is not loaded early and then spilled.
static Value *loadKey(IRBuilder<> &Code, GlobalVariable &Key) {
  Type *Word = Key.getValueType();
  if (Word->isIntegerTy(64))
    return Code.CreateLoad(Word, &Key, /*isVolatile=*/true);
  return Code.CreateCall(
      InlineAsm::get(FunctionType::get(Word, Key.getType(), false),
                     "movl %cs:${1:c}, $0", "=r,i", /*hasSideEffects=*/true),
      &Key);
}

void XorKeys::decryptResult(Instruction &ReturnAddress) {
  SmallVector<Use *> Uses(make_pointer_range(ReturnAddress.uses()));
  IRBuilder<> Code(ReturnAddress.getNextNode());
  GlobalVariable &Stored = keyOf(*ReturnAddress.getFunction());
  Value *Encrypted = Code.CreatePtrToInt(&ReturnAddress, Stored.getValueType());
  Value *Key = loadKey(Code, Stored);
  Value *Plain = Code.CreateIntToPtr(Code.CreateXor(Encrypted, Key),
                                     ReturnAddress.getType());
  for (Use *Reader : Uses)
    Reader->set(Plain);
}

/// Keeps __builtin_return_address(0) true. This runs before instruction
/// selection, after which it is a read of the stack like any other.
bool XorKeys::doInitialization(Module &M) {
  using namespace PatternMatch;
  MachineFunctionPass::doInitialization(M);
  Keys.clear();
  for (Function &F : M)
    if (!F.hasFnAttribute(Attribute::Naked))
      for (Instruction &I : instructions(F))
        if (match(&I, m_Intrinsic<Intrinsic::returnaddress>(m_Zero())))
          decryptResult(I);
  return !Keys.empty();
}

static void xorReturnAddress(MachineBasicBlock &Block,
                             MachineBasicBlock::iterator Next,
                             const GlobalVariable &Key, MCRegister Scratch) {
  const X86Names &X86 = X86Names::get(*Block.getParent());
  const HidingOpcodes &Op = HidingOpcodes::get(*Block.getParent());
  bool Borrows = !Scratch;
  if (Borrows) {
    Scratch = Op.Scratch.front();
    // Only a part of it may hold a value.
    emitBefore(Block, Next, Op.Push).addReg(Scratch, RegState::Undef);
  }
  emitBefore(Block, Next, Op.Load)
      .addDef(Scratch)
      .addReg(Op.Is32Bit ? MCRegister() : X86.RIP)
      .addImm(1)
      .addReg(0)
      .addGlobalAddress(&Key)
      .addReg(Op.Is32Bit ? X86.CS : MCRegister());
  addStackSlot(emitBefore(Block, Next, Op.XorMemory), Borrows)
      .addReg(Scratch, RegState::Kill);
  if (Borrows)
    emitBefore(Block, Next, Op.Pop).addDef(Scratch);
}

static void zapAfter(MachineInstr &Call) {
  addStackSlot(emitBefore(*Call.getParent(),
                          std::next(MachineBasicBlock::iterator(Call)),
                          HidingOpcodes::get(*Call.getMF()).StoreImmediate),
               -1)
      .addImm(0);
  ++NumZaps;
}

bool XorKeys::runOnMachineFunction(MachineFunction &MF) {
  if (MF.getFunction().hasFnAttribute(Attribute::Naked))
    return false;
  const GlobalVariable &Key = keyOf(MF.getFunction());
  ++NumKeys;

  for (MachineInstr *Call : callsOf(MF))
    if (!neverReturns(*Call))
      zapAfter(*Call);
  for (MachineInstr *Exit : isolateExits(MF)) {
    xorReturnAddress(*Exit->getParent(), Exit, Key, scratchBefore(*Exit));
    ++NumDecryptions;
  }
  xorReturnAddress(MF.front(), startOfBody(MF), Key, scratchOnEntry(MF));
  return true;
}

Pass *iskios::createXorKeysPass() { return new XorKeys(); }
