// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#ifndef ERIM_PASSES_H
#define ERIM_PASSES_H

#include "llvm/IR/Module.h"

namespace erim {

/// Each does nothing unless the file has included its header.
void addGates(llvm::Module &M);
void protectPointers(llvm::Module &M);

/// Whether it comes from those headers.
inline bool isOwn(const llvm::Function &F) {
  return F.getName().starts_with("erim_") && F.hasLocalLinkage() &&
         F.hasFnAttribute(llvm::Attribute::AlwaysInline);
}

} // namespace erim

#endif
