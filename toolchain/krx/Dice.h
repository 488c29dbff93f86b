// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Numbers that follow from a seed and a function. They come from a
// cryptographic hash, so that those one has learnt tell of no other.

#ifndef ISKIOS_DICE_H
#define ISKIOS_DICE_H

#include "llvm/IR/Function.h"

namespace iskios {

class Dice {
public:
  /// Each \p Purpose has numbers of its own.
  Dice(llvm::StringRef Seed, const llvm::Function &F, llvm::StringRef Purpose);

  uint64_t roll();
  uint64_t rollBelow(uint64_t Limit) { return roll() % Limit; }

private:
  const std::string Place;
  unsigned Rolled = 0;
};

} // namespace iskios

#endif
