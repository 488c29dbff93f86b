// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ISKIOS_PASSES_H
#define ISKIOS_PASSES_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace llvm {
class Pass;
} // namespace llvm

namespace iskios {

/// What the kernel and the compiler must agree on about the shadow stack.
struct ShadowLayout {
  /// Bytes from a stack word to its shadow.
  int32_t Offset;
  /// The low half of PKRU while the shadow is shut.
  uint16_t ShutPKRU;
  unsigned Key;
};

llvm::Pass *createTraceEntryPass();
llvm::Pass *createReserveReturnRegisterPass();
llvm::Pass *createShadowStackPass(ShadowLayout Layout, bool SkipUnchanged);
llvm::Pass *createReserveCheckRegistersPass();
llvm::Pass *createBranchChecksPass(llvm::StringRef ExemptSection,
                                   bool HasShadowStack);

} // namespace iskios

#endif
