// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The passes of kR^X, after Pomonis, Petsios, Keromytis, Polychronakis and
// Kemerlis, "Kernel Protection Against Just-In-Time Code Reuse" (2019).

#ifndef ISKIOS_KRXPASSES_H
#define ISKIOS_KRXPASSES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Pass.h"

namespace iskios {

/// Each level has the savings of those before it.
enum class CheckLevel { Plain, FewerFlagSaves, FewerLeas, Merged };

struct RangeCheckOptions {
  CheckLevel Level;
  bool UsesMPX;
};

llvm::Pass *createRangeChecksPass(RangeCheckOptions Options);
llvm::Pass *createXorKeysPass();
/// Before the frame is laid out.
llvm::Pass *createRoomForDecoyPass(llvm::StringRef Seed);
llvm::Pass *createDecoysPass(llvm::StringRef Seed);
llvm::Pass *createShufflePass(llvm::StringRef Seed, unsigned EntropyBits);

} // namespace iskios

#endif
