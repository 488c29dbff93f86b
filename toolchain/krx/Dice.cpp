// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dice.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace iskios;

static uint64_t hashOf(StringRef Seed, StringRef Place, unsigned Number) {
  std::string Text = join_items('\n', Seed, Place, utostr(Number));
  auto Hash = BLAKE3::hash<sizeof(uint64_t)>(arrayRefFromStringRef(Text));
  return support::endian::read64le(Hash.data());
}

Dice::Dice(StringRef Seed, const Function &F, StringRef Purpose)
    : Dice(Seed, join_items('\n', F.getParent()->getSourceFileName(),
                            F.getName(), Purpose)) {}

Dice::Dice(StringRef Seed, StringRef Purpose) : Seed(Seed), Place(Purpose) {}

uint64_t Dice::roll() { return hashOf(Seed, Place, Rolled++); }

unsigned Dice::drawAmongSiblings() const {
  std::string Family = Seed.substr(0, Seed.size() - 1) + '?';
  uint64_t Own = hashOf(Family, Place, hexDigitValue(Seed.back()) % Siblings);
  return count_if(seq(Siblings), [&](unsigned Sibling) {
    return hashOf(Family, Place, Sibling) < Own;
  });
}
