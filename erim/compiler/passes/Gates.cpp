// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Puts a gate around each function that is marked ERIM_TRUSTED.
//
//   int f(int a) { <body> }  =>  static int f.inside(int a) { <body> }
//                                int f(int a) { enter; r = f.inside(a);
//                                               leave; return r; }

#include "Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

/// Each trusted function, and the hook that enters its domain.
using Entrances = MapVector<Function *, Function *>;

static void refuse(const Function &F, const Twine &Reason) {
  F.getContext().emitError("ERIM: " + F.getName() + " " + Reason);
}

static Entrances findTrusted(Module &M) {
  Entrances Found;
  GlobalVariable *All = M.getNamedGlobal("llvm.global.annotations");
  if (!All)
    return Found;
  for (Value *Entry : All->getInitializer()->operands()) {
    auto *F = dyn_cast<Function>(cast<User>(Entry)->getOperand(0));
    StringRef Text;
    if (!F || F->isDeclaration() ||
        !getConstantStringInfo(cast<User>(Entry)->getOperand(1), Text) ||
        !Text.starts_with("erim_hook_enter_"))
      continue;
    Function *Enter = M.getFunction(Text);
    if (!Enter)
      refuse(*F, "names no domain; give ERIM_TRUSTED one of 0 to 5, in C");
    else if (F->isVarArg())
      refuse(*F, "is variadic, and cannot have a gate");
    else if (Found.try_emplace(F, Enter).first->second != Enter)
      refuse(*F, "is marked with two domains");
  }
  return Found;
}

/// The inner gate would shut the domain on its way out.
static void refuseNesting(Function &Outer, const Entrances &Trusted) {
  SmallSetVector<Function *, 8> Reached;
  Reached.insert(&Outer);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (Instruction &I : instructions(Reached[Next])) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (Callee && !Trusted.contains(Callee))
        Reached.insert(Callee);
      else if (Callee && Next)
        refuse(Outer, "reaches " + Callee->getName() + " through " +
                          Reached[Next]->getName() + ", which is not marked");
    }
}

static void addGate(Function &F, const Entrances &Trusted) {
  Module &M = *F.getParent();
  Function *Gate = Function::Create(F.getFunctionType(), F.getLinkage(), "", M);
  Gate->copyAttributesFrom(&F);
  Gate->takeName(&F);
  F.setName(Gate->getName() + ".inside");
  F.setLinkage(GlobalValue::InternalLinkage);

  // Gates do not nest.
  F.replaceUsesWithIf(Gate, [&](Use &U) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    Function *Own = Call && Call->isCallee(&U)
                        ? Trusted.lookup(Call->getFunction())
                        : nullptr;
    if (Own && Own != Trusted.lookup(&F))
      refuse(*Gate, "is called from another domain");
    return !Own && !isa<BlockAddress>(U.getUser());
  });

  IRBuilder<> Build(BasicBlock::Create(M.getContext(), "", Gate));
  Build.CreateCall(Trusted.lookup(&F));
  CallInst *Result = Build.CreateCall(
      &F, to_vector_of<Value *>(make_pointer_range(Gate->args())));
  Result->setAttributes(F.getAttributes().removeFnAttributes(M.getContext()));
  Result->setCallingConv(F.getCallingConv());
  Build.CreateCall(M.getFunction("erim_hook_leave"));
  Build.CreateRet(Result->getType()->isVoidTy() ? nullptr : Result);
  // Or a call that is said to have no effect could move out of the gate.
  for (Function *Each : {&F, Gate})
    Each->removeFnAttr(Attribute::Memory);
}

void erim::addGates(Module &M) {
  Entrances Trusted = findTrusted(M);
  for (Function *F : make_first_range(Trusted))
    refuseNesting(*F, Trusted);
  for (Function *F : make_first_range(Trusted))
    addGate(*F, Trusted);
}
