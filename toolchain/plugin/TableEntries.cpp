// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Linux reads page tables by plain dereference in thousands of places. With
// -iskios-page-tables, each access through a pointer to an entry becomes a call
// of the kernel's pkk_load_entry() or pkk_store_entry(), which open their key.
// An access that is missed faults; it is never let through unprotected.
//
// Only clang's own output still names the types, so this runs before all else.

#include "IRPasses.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

cl::opt<bool> iskios::PageTables(
    "iskios-page-tables",
    cl::desc("Open the page tables' key for each access to an entry"));

namespace {

constexpr uint64_t EntryBytes = 8;

enum class Place {
  /// Reached through a pointer to an entry.
  Entry,
  /// A variable or a member of the entry's type, which is no table.
  Copy,
  /// Any other variable or member.
  Other,
  /// Reached through a pointer whose type does not show.
  Unknown,
};

class RouteEntries : public PassInfoMixin<RouteEntries> {
public:
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &);
  static bool isRequired() { return true; }

private:
  void route(Instruction &I);
  void routeCopy(MemCpyInst &Copy);

  Function *Load = nullptr, *Store = nullptr;
};

} // namespace

static bool isEntry(Type *T) {
  while (T->isArrayTy())
    T = T->getArrayElementType();
  auto *Struct = dyn_cast<StructType>(T);
  return Struct && Struct->hasName() &&
         is_contained({"struct.pte_t", "struct.pmd_t", "struct.pud_t",
                       "struct.p4d_t", "struct.pgd_t"},
                      Struct->getName());
}

static Place placeOf(Value *Pointer) {
  bool Typed = false;
  while (auto *Step = dyn_cast<GEPOperator>(Pointer)) {
    if (Step->getSourceElementType()->isIntegerTy(8) && isa<Constant>(Step)) {
      Pointer = Step->getPointerOperand();
      continue;
    }
    if (!isEntry(Step->getSourceElementType())) {
      if (!Step->getSourceElementType()->isStructTy())
        return Typed ? Place::Entry : Place::Unknown;
      return Typed || isEntry(Step->getResultElementType()) ? Place::Copy
                                                            : Place::Other;
    }
    Typed = true;
    Pointer = Step->getPointerOperand();
  }
  if (auto *Variable = dyn_cast<AllocaInst>(Pointer))
    return isEntry(Variable->getAllocatedType()) ? Place::Copy : Place::Other;
  // The boot's tables are arrays in the kernel's image.
  if (auto *Global = dyn_cast<GlobalVariable>(Pointer))
    Typed |= isEntry(Global->getValueType());
  return Typed ? Place::Entry : Place::Unknown;
}

void RouteEntries::routeCopy(MemCpyInst &Copy) {
  auto *Size = dyn_cast<ConstantInt>(Copy.getLength());
  if (!Size || Size->getZExtValue() != EntryBytes)
    return;
  Value *To = Copy.getRawDest(), *From = Copy.getRawSource();
  Place Ends[] = {placeOf(To), placeOf(From)};
  if (!is_contained(Ends, Place::Entry) && !is_contained(Ends, Place::Copy))
    return;
  // One end's type tells the other's.
  auto MayBeTable = [](Place P) {
    return P == Place::Entry || P == Place::Unknown;
  };
  if (none_of(Ends, MayBeTable))
    return;

  IRBuilder<> Code(&Copy);
  Value *Entry = MayBeTable(Ends[1])
                     ? static_cast<Value *>(Code.CreateCall(Load, From))
                     : Code.CreateLoad(Code.getInt64Ty(), From);
  if (MayBeTable(Ends[0]))
    Code.CreateCall(Store, {To, Entry});
  else
    Code.CreateStore(Entry, To);
  Copy.eraseFromParent();
}

void RouteEntries::route(Instruction &I) {
  if (auto *Copy = dyn_cast<MemCpyInst>(&I))
    return routeCopy(*Copy);
  Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer || !getLoadStoreType(&I)->isIntegerTy(EntryBytes * 8) ||
      placeOf(Pointer) != Place::Entry)
    return;

  IRBuilder<> Code(&I);
  if (auto *Write = dyn_cast<StoreInst>(&I))
    Code.CreateCall(Store, {Pointer, Write->getValueOperand()});
  else
    I.replaceAllUsesWith(Code.CreateCall(Load, Pointer));
  I.eraseFromParent();
}

PreservedAnalyses RouteEntries::run(Module &M, ModuleAnalysisManager &) {
  Load = M.getFunction("pkk_load_entry");
  Store = M.getFunction("pkk_store_entry");
  if (!Load || !Store)
    return PreservedAnalyses::all();

  for (Function &F : M)
    for (Instruction &I : make_early_inc_range(instructions(F)))
      route(I);
  // They are marked as used only to be there for this pass.
  removeFromUsedLists(M, [&](Constant *C) { return C == Load || C == Store; });
  return PreservedAnalyses::none();
}

void iskios::addTableEntries(PassBuilder &Builder) {
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        if (PageTables)
          Passes.addPass(RouteEntries());
      });
}
