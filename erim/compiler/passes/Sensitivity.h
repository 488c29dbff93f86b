// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Tells which pointers in memory may be, or lead to, pointers to code. LLVM's
// own types do not say, so it goes by clang's tags for alias analysis.

#ifndef ERIM_SENSITIVITY_H
#define ERIM_SENSITIVITY_H

#include "llvm/IR/Instructions.h"

namespace erim {

enum class Pointee {
  /// A number or a character.
  Scalar,
  /// A structure or another pointer.
  Aggregate,
  /// A function or void, which the tags do not tell apart.
  MaybeCode,
  /// In a union, or without a tag. Any type may have been stored there last.
  Unknown,
};

/// Of the pointer that this loads or stores.
Pointee pointeeOf(const llvm::Instruction &Access);

/// Whether a copy of a whole structure can hold a pointer that is protected.
bool mayCopy(const llvm::Instruction &Copy, bool IsCpi);

bool isOnlyUsedAsData(const llvm::Value &Pointer);
bool isKnownToBeData(const llvm::Value &Pointer);

/// A variable that is only loaded and stored, and so stays on the safe stack.
bool isTemporary(const llvm::Value &Slot);

/// Whether it is how the calling convention moves a union, as an integer.
bool isUnionArriving(const llvm::StoreInst &Store);

/// The caller has put these in memory, where the pass does not see it.
bool isVariadicArgument(const llvm::Value &Slot);

} // namespace erim

#endif
