// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// CPS and CPI, with the hooks of erim/safe_pointers.h.
//
//   store %f, %slot        =>   store %f, %slot
//                               erim_hook_store(%slot, %f)
//   %g = load %slot             %raw = load %slot
//                               %g = erim_hook_load_code(%slot, %raw)

#include "LibraryCalls.h"
#include "Passes.h"
#include "Sensitivity.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace erim;

namespace {

constexpr unsigned Word = 8, LargestInlinedCopy = 4 * Word;

class Protector {
public:
  explicit Protector(Module &M)
      : M(M), LoadCode(M.getFunction("erim_hook_load_code")),
        LoadData(M.getFunction("erim_hook_load_data")),
        Store(M.getFunction("erim_hook_store")),
        Copy(M.getFunction("erim_hook_copy")) {}

  bool isWanted() const { return LoadCode; }
  bool isCpi() const { return LoadData; }
  /// Why the file cannot be protected, or nothing.
  StringRef obstacle() const;
  void protect(Function &F);

private:
  Function *hookFor(Instruction &Access) const;
  void checkBounds(ArrayRef<Instruction *> Accesses);
  void protectAccess(Instruction &Access, Function &Hook);
  void protectCopy(MemTransferInst &Transfer);
  void protectWholeLoad(LoadInst &Load);
  void protectCall(CallInst &Call);
  void adoptArguments(Function &F);
  void adopt(IRBuilder<> &Build, Value *Start, Value *Size);
  void callRuntime(IRBuilder<> &Build, StringRef Name,
                   ArrayRef<Value *> Arguments);

  Module &M;
  Function *const LoadCode, *const LoadData, *const Store, *const Copy;
};

/// A hook that is inlined needs a location, if its caller has any.
struct Builder : IRBuilder<> {
  Builder(Instruction *Next, DebugLoc Location) : IRBuilder<>(Next) {
    if (DISubprogram *Scope = Next->getFunction()->getSubprogram())
      SetCurrentDebugLocation(Location ? Location.get()
                                       : DILocation::get(Context, 0, 0, Scope));
  }
  static Builder before(Instruction &I) { return {&I, I.getDebugLoc()}; }
  static Builder after(Instruction &I) {
    return {I.getNextNode(), I.getDebugLoc()};
  }
};

} // namespace

/// The offsets of a type's pointers.
static void findPointers(Type *Whole, uint64_t Start, const DataLayout &Layout,
                         SmallVectorImpl<uint64_t> &Found) {
  if (Whole->isPointerTy())
    Found.push_back(Start);
  else if (auto *Fields = dyn_cast<StructType>(Whole))
    for (auto [Index, Field] : enumerate(Fields->elements()))
      findPointers(Field,
                   Start +
                       Layout.getStructLayout(Fields)->getElementOffset(Index),
                   Layout, Found);
  else if (auto *Array = dyn_cast<ArrayType>(Whole))
    for (uint64_t Index = 0; Index < Array->getNumElements(); ++Index)
      findPointers(Array->getElementType(),
                   Start +
                       Index * Layout.getTypeAllocSize(Array->getElementType()),
                   Layout, Found);
}

static bool hasGate(const Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  auto *Code = Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
  return Code && Code->getAsmString().contains("wrpkru");
}

StringRef Protector::obstacle() const {
  bool HasGates = StringRef(M.getModuleInlineAsm()).contains("wrpkru") ||
                  M.getFunction("erim_hook_leave");
  for (Function &F : M)
    HasGates |= !isOwn(F) && any_of(instructions(F), hasGate);
  if (HasGates)
    return "safe pointers would leave the domain of this file's gates; compile "
           "trusted code without them";
  if (isCpi() && none_of(instructions(LoadData), [](Instruction &I) {
        return I.hasMetadata(LLVMContext::MD_tbaa);
      }))
    return "CPI needs clang's type tags; use -O1 or more, and strict aliasing";
  return "";
}

/// Registers, and the stack that they spill to, are safe already.
static void promoteVariables(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I);
        Variable && isAllocaPromotable(Variable))
      Variables.push_back(Variable);
  DominatorTree Dominators(F);
  PromoteMemToReg(Variables, Dominators);
}

/// Null for what is no load or store of a protected pointer.
Function *Protector::hookFor(Instruction &Access) const {
  Value *Slot = getLoadStorePointerOperand(&Access);
  if (!Slot || !getLoadStoreType(&Access)->isPointerTy() ||
      getLoadStoreAddressSpace(&Access) || Access.isAtomic() ||
      isTemporary(*Slot) || isVariadicArgument(*Slot))
    return nullptr;
  Pointee Kind = pointeeOf(Access);
  if (Kind == Pointee::Scalar || (Kind == Pointee::Aggregate && !isCpi()))
    return nullptr;
  if (auto *Written = dyn_cast<StoreInst>(&Access))
    return isCpi() || !isKnownToBeData(*Written->getValueOperand()) ? Store
                                                                    : nullptr;
  if (isCpi() && Kind != Pointee::Unknown)
    return LoadData;
  return isOnlyUsedAsData(Access) ? nullptr : LoadCode;
}

/// Where the function shows which object holds the slot.
void Protector::checkBounds(ArrayRef<Instruction *> Accesses) {
  TargetLibraryInfoImpl Known(M.getTargetTriple());
  TargetLibraryInfo Library(Known);
  ObjectSizeOpts Exactly;
  Exactly.EvalMode = ObjectSizeOpts::Mode::ExactUnderlyingSizeAndOffset;
  ObjectSizeOffsetEvaluator Objects(M.getDataLayout(), &Library, M.getContext(),
                                    Exactly);
  SmallVector<std::pair<Instruction *, Value *>> Checks;
  for (Instruction *Access : Accesses) {
    SizeOffsetValue In = Objects.compute(getLoadStorePointerOperand(Access));
    if (!In.bothKnown())
      continue;
    IRBuilder<> Build(Access);
    Value *Left = Build.CreateSub(In.Size, In.Offset);
    Checks.emplace_back(
        Access,
        Build.CreateOr(Build.CreateICmpUGT(In.Offset, In.Size),
                       Build.CreateICmpULT(Left, Build.getInt64(Word))));
  }
  for (auto [Access, IsOutside] : Checks)
    IRBuilder<>(SplitBlockAndInsertIfThen(IsOutside, Access->getIterator(),
                                          /*Unreachable=*/true))
        .CreateIntrinsic(Intrinsic::trap, {});
}

void Protector::callRuntime(IRBuilder<> &Build, StringRef Name,
                            ArrayRef<Value *> Arguments) {
  auto Types = map_to_vector(Arguments, std::mem_fn(&Value::getType));
  Build.CreateCall(
      M.getOrInsertFunction(Name,
                            FunctionType::get(Build.getVoidTy(), Types, false)),
      Arguments);
}

void Protector::protectCopy(MemTransferInst &Transfer) {
  auto *Known = dyn_cast<ConstantInt>(Transfer.getLength());
  uint64_t Size = Known ? Known->getZExtValue() : UINT64_MAX;
  if (Size < Word || !mayCopy(Transfer, isCpi()) ||
      Transfer.getDestAddressSpace() || Transfer.getSourceAddressSpace())
    return;
  Value *To = Transfer.getRawDest(), *From = Transfer.getRawSource();
  if (isVariadicArgument(*From)) {
    Builder Build = Builder::after(Transfer);
    adopt(Build, To, Transfer.getLength());
    return;
  }
  Builder Build = Builder::before(Transfer);
  if (Size > LargestInlinedCopy || isa<MemMoveInst>(Transfer) ||
      Transfer.getSourceAlign().valueOrOne() < Word) {
    callRuntime(
        Build, "erim_copy_pointers",
        {To, From, Build.CreateZExt(Transfer.getLength(), Build.getInt64Ty())});
    return;
  }
  for (unsigned At = 0; At + Word <= Size; At += Word)
    Build.CreateCall(Copy, {Build.CreatePtrAdd(To, Build.getInt64(At)),
                            Build.CreatePtrAdd(From, Build.getInt64(At))});
}

void Protector::adopt(IRBuilder<> &Build, Value *Start, Value *Size) {
  callRuntime(Build, "erim_adopt_pointers", {Start, Size});
}

void Protector::protectAccess(Instruction &Access, Function &Hook) {
  Builder Build = Builder::after(Access);
  Value *Slot = getLoadStorePointerOperand(&Access);
  if (&Hook == Store) {
    Build.CreateCall(&Hook, {Slot, Access.getOperand(0)});
    return;
  }
  CallInst *Checked = Build.CreateCall(&Hook, {Slot, &Access});
  Access.replaceUsesWithIf(Checked,
                           [&](Use &U) { return U.getUser() != Checked; });
}

/// That of a small structure which is returned in registers.
void Protector::protectWholeLoad(LoadInst &Load) {
  auto *Fields = cast<StructType>(Load.getType());
  auto Uses = to_vector(make_pointer_range(Load.uses()));
  Builder Build = Builder::after(Load);
  Value *Whole = &Load;
  for (auto [Index, Field] : enumerate(Fields->elements()))
    if (Field->isPointerTy()) {
      Value *Slot =
          Build.CreateStructGEP(Fields, Load.getPointerOperand(), Index);
      Value *Checked = Build.CreateCall(
          LoadCode, {Slot, Build.CreateExtractValue(&Load, Index)});
      Whole = Build.CreateInsertValue(Whole, Checked, Index);
    }
  for (Use *U : Uses)
    U->set(Whole);
}

/// A structure that is passed in memory goes by way of a checked copy.
void Protector::protectCall(CallInst &Call) {
  const DataLayout &Layout = M.getDataLayout();
  for (unsigned Place = 0; Place < Call.arg_size(); ++Place) {
    Type *Whole = Call.getParamByValType(Place);
    SmallVector<uint64_t> Offsets;
    if (Whole)
      findPointers(Whole, 0, Layout, Offsets);
    if (Offsets.empty())
      continue;
    Value *Given = Call.getArgOperand(Place);
    AllocaInst *Own =
        IRBuilder<>(&Call.getFunction()->front().front()).CreateAlloca(Whole);
    Own->setAlignment(
        std::max(Own->getAlign(), Call.getParamAlign(Place).valueOrOne()));
    Builder Build = Builder::before(Call);
    Build.CreateMemCpy(Own, Align(), Given, Align(),
                       Layout.getTypeAllocSize(Whole));
    for (uint64_t Offset : Offsets) {
      Value *From = Build.CreatePtrAdd(Given, Build.getInt64(Offset));
      Value *To = Build.CreatePtrAdd(Own, Build.getInt64(Offset));
      Value *Raw = Build.CreateAlignedLoad(Build.getPtrTy(), To, Align());
      Build.CreateAlignedStore(Build.CreateCall(LoadCode, {From, Raw}), To,
                               Align());
    }
    Call.setArgOperand(Place, Own);
  }
  if (Value *Slot = isCpi() ? slotFilledBy(Call) : nullptr) {
    Builder Build = Builder::after(Call);
    adopt(Build, Slot,
          Build.CreateSelect(Build.CreateIsNull(Slot), Build.getInt64(0),
                             Build.getInt64(Word)));
  }
}

/// The code generator makes these copies.
void Protector::adoptArguments(Function &F) {
  Builder Build(&*F.front().getFirstNonPHIOrDbgOrAlloca(), DebugLoc());
  for (Argument &Given : F.args())
    if (Given.hasByValAttr())
      adopt(Build, &Given,
            Build.getInt64(
                Given.getPassPointeeByValueCopySize(M.getDataLayout())));
}

/// Clang makes integers of atomic pointers, and of some unions.
static Value *slotWrittenUnseen(Instruction &I) {
  auto IsWord = [](Value *V) {
    return V->getType()->isIntegerTy(64) || V->getType()->isPointerTy();
  };
  if (auto *Plain = dyn_cast<StoreInst>(&I))
    if (Plain->isAtomic() ? IsWord(Plain->getValueOperand())
                          : isUnionArriving(*Plain))
      return Plain->getPointerOperand();
  if (auto *Swap = dyn_cast<AtomicRMWInst>(&I))
    if (Swap->getOperation() == AtomicRMWInst::Xchg && IsWord(Swap))
      return Swap->getPointerOperand();
  auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I);
  return Swap && IsWord(Swap->getNewValOperand()) ? Swap->getPointerOperand()
                                                  : nullptr;
}

void Protector::protect(Function &F) {
  promoteVariables(F);
  F.addFnAttr(Attribute::SafeStack);
  auto All = to_vector(make_pointer_range(instructions(F)));
  MapVector<Instruction *, Function *> Hooks;
  for (Instruction *I : All)
    if (Function *Hook = hookFor(*I))
      Hooks[I] = Hook;
  if (isCpi())
    checkBounds(to_vector(make_first_range(Hooks)));

  for (Instruction *I : All) {
    if (Function *Hook = Hooks.lookup(I)) {
      protectAccess(*I, *Hook);
    } else if (auto *Transfer = dyn_cast<MemTransferInst>(I)) {
      protectCopy(*Transfer);
    } else if (auto *Call = dyn_cast<CallInst>(I)) {
      protectCall(*Call);
    } else if (isa<LoadInst>(I) && I->getType()->isStructTy()) {
      protectWholeLoad(cast<LoadInst>(*I));
    } else if (Value *Slot = slotWrittenUnseen(*I)) {
      Builder Build = Builder::after(*I);
      if (!Slot->getType()->getPointerAddressSpace())
        adopt(Build, Slot, Build.getInt64(Word));
    }
  }
  adoptArguments(F);
}

void erim::protectPointers(Module &M) {
  Protector Pointers(M);
  if (!Pointers.isWanted())
    return;
  if (StringRef Reason = Pointers.obstacle(); !Reason.empty()) {
    M.getContext().emitError("ERIM: " + Reason);
    return;
  }
  for (Function &F : M)
    if (!F.isDeclaration() && !isOwn(F) && !F.hasFnAttribute(Attribute::Naked))
      Pointers.protect(F);
  replaceLibraryFunctions(M, Pointers.isCpi());
}
