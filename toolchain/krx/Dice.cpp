// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Dice.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace iskios;

Dice::Dice(StringRef Seed, const Function &F, StringRef Purpose)
    : Place(join_items('\n', Seed, F.getParent()->getSourceFileName(),
                       F.getName(), Purpose)) {}

uint64_t Dice::roll() {
  std::string Text = Place + '\n' + utostr(Rolled++);
  auto Hash = BLAKE3::hash<sizeof(uint64_t)>(arrayRefFromStringRef(Text));
  return support::endian::read64le(Hash.data());
}
