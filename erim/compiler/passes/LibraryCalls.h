// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The C library is not instrumented, but moves pointers and hands some out.

#ifndef ERIM_LIBRARY_CALLS_H
#define ERIM_LIBRARY_CALLS_H

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace erim {

/// By those of pointers/library.c.
void replaceLibraryFunctions(llvm::Module &M, bool IsCpi);

/// The slot in which the call leaves a pointer to a structure or void, or null.
llvm::Value *slotFilledBy(const llvm::CallBase &Call);

} // namespace erim

#endif
