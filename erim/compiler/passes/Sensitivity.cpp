// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#include "Sensitivity.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using erim::Pointee;

/// A type is named "p1 int", "p2 _ZTS4node", "any pointer" and so on.
static Pointee pointeeIn(const MDNode *Tag, Pointee IfNoPointer) {
  auto *Type = Tag ? dyn_cast<MDNode>(Tag->getOperand(1)) : nullptr;
  auto *Text = Type ? dyn_cast<MDString>(Type->getOperand(0)) : nullptr;
  StringRef Name = Text ? Text->getString() : "omnipotent char";
  if (Name == "omnipotent char")
    return Pointee::Unknown;
  if (Name == "any pointer" || Name == "p1 void")
    return Pointee::MaybeCode;
  if (Name.consume_front("p1 "))
    return Name.starts_with("_ZTS") ? Pointee::Aggregate : Pointee::Scalar;
  bool IsDeeper = Name.starts_with("any p") ||
                  (Name.size() > 2 && Name[0] == 'p' && Name[2] == ' ');
  return IsDeeper ? Pointee::Aggregate : IfNoPointer;
}

Pointee erim::pointeeOf(const Instruction &Access) {
  return pointeeIn(Access.getMetadata(LLVMContext::MD_tbaa), Pointee::Unknown);
}

bool erim::mayCopy(const Instruction &Copy, bool IsCpi) {
  const MDNode *Fields = Copy.getMetadata(LLVMContext::MD_tbaa_struct);
  if (!Fields)
    return true;
  // Each field has an offset, a size and a tag.
  for (unsigned Field = 0; Field < Fields->getNumOperands(); Field += 3) {
    auto *Size = mdconst::extract<ConstantInt>(Fields->getOperand(Field + 1));
    Pointee Kind = pointeeIn(
        cast_or_null<MDNode>(Fields->getOperand(Field + 2)), Pointee::Scalar);
    if (Size->getZExtValue() >= 8 && Kind != Pointee::Scalar &&
        (IsCpi || Kind != Pointee::Aggregate))
      return true;
  }
  return false;
}

/// Arithmetic on a pointer to a function is not C, so an offset makes it data.
bool erim::isOnlyUsedAsData(const Value &Pointer) {
  return all_of(Pointer.uses(), [](const Use &U) {
    if (isa<StoreInst>(U.getUser()))
      return U.getOperandNo() == StoreInst::getPointerOperandIndex();
    return isa<LoadInst, ICmpInst, GetElementPtrInst>(U.getUser());
  });
}

bool erim::isKnownToBeData(const Value &Pointer) {
  return isa<AllocaInst, GlobalVariable, GEPOperator>(Pointer);
}

bool erim::isTemporary(const Value &Slot) {
  return isa<AllocaInst>(Slot) && all_of(Slot.uses(), [](const Use &U) {
           auto *User = cast<Instruction>(U.getUser());
           return User->isLifetimeStartOrEnd() || isa<LoadInst>(User) ||
                  (isa<StoreInst>(User) &&
                   U.getOperandNo() == StoreInst::getPointerOperandIndex());
         });
}

bool erim::isUnionArriving(const StoreInst &Store) {
  auto *Field = dyn_cast<GEPOperator>(Store.getPointerOperand());
  auto *Type =
      Field ? dyn_cast<StructType>(Field->getSourceElementType()) : nullptr;
  const Value *Word = Store.getValueOperand();
  return Type && (Type->isLiteral() || Type->getName().starts_with("union.")) &&
         Word->getType()->isIntegerTy(64) &&
         isa<Argument, CallBase, ExtractValueInst>(Word);
}

static bool isInVariadicList(const Value &Slot) {
  auto *Field = dyn_cast<GEPOperator>(&Slot);
  auto *Type =
      Field ? dyn_cast<StructType>(Field->getSourceElementType()) : nullptr;
  return Type && Type->hasName() &&
         Type->getName().starts_with("struct.__va_list_tag");
}

bool erim::isVariadicArgument(const Value &Slot) {
  if (isInVariadicList(Slot))
    return true;
  SmallVector<const Value *> Areas;
  getUnderlyingObjects(&Slot, Areas);
  return any_of(Areas, [](const Value *Area) {
    auto *Load = dyn_cast<LoadInst>(Area);
    return Load && isInVariadicList(*Load->getPointerOperand());
  });
}
