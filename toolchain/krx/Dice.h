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
  /// How many seeds differ in nothing but their last hex digit.
  static constexpr unsigned Siblings = 16;

  /// Each \p Purpose has numbers of its own.
  Dice(llvm::StringRef Seed, const llvm::Function &F, llvm::StringRef Purpose);
  /// The same numbers in every file.
  Dice(llvm::StringRef Seed, llvm::StringRef Purpose);

  uint64_t roll();
  uint64_t rollBelow(uint64_t Limit) { return roll() % Limit; }
  /// A number below Siblings that no sibling of the seed gets. Independent
  /// rolls would leave a few of a kernel's many small functions alike.
  unsigned drawAmongSiblings() const;

private:
  const std::string Seed, Place;
  unsigned Rolled = 0;
};

} // namespace iskios

#endif
