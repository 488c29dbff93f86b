// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ISKIOS_PASSES_H
#define ISKIOS_PASSES_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace llvm {
class Pass;
} // namespace llvm

namespace iskios {

constexpr int GuardPageSize = 4096;

struct ShadowOptions {
  /// Bytes from a stack word to its shadow in the first plane.
  int32_t Offset;
  /// The low half of PKRU while the shadow is shut.
  uint16_t ShutPKRU;
  unsigned Key;
  unsigned Planes;
  bool SkipUnchanged, SaveOnce, SharedWrites;
  bool CalleeSaves, SkipLeaves, Hidden;
  /// Whether a write can find the page tables' key open. It then shuts it.
  bool InBatches;

  /// Each is as large as the stack, and only the first has a guard below.
  int64_t planeSize() const { return Offset - GuardPageSize; }
};

llvm::Pass *createTraceEntryPass();
llvm::Pass *createReserveReturnRegisterPass();
llvm::Pass *createShadowStackPass(ShadowOptions Options);
llvm::Pass *createReserveCheckRegistersPass();
llvm::Pass *createBranchChecksPass(llvm::StringRef ExemptSection,
                                   bool HasShadowStack);
llvm::Pass *createTrapPadsPass(llvm::StringRef Seed);

} // namespace iskios

#endif
