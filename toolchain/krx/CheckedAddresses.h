// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The addresses that are known to lie below the code at some point.
//
// The gap between data and code is unmapped, so a read that did not fault
// proves its address as well as a check does. A pointer may then move a few
// short steps, and still not get across the gap.

#ifndef ISKIOS_CHECKEDADDRESSES_H
#define ISKIOS_CHECKEDADDRESSES_H

#include "Reads.h"
#include "llvm/ADT/SmallSet.h"
#include <map>

namespace iskios {

class CheckedAddresses {
public:
  bool covers(const Read &What) const;
  void prove(const Address &From);
  /// Applies what the instruction does to its registers.
  void step(const llvm::MachineInstr &MI);
  /// Keeps what holds on both paths. True if that is less than before.
  bool meet(const CheckedAddresses &Other);
  void addRegistersTo(llvm::SmallSet<unsigned, 16> &Registers) const;

private:
  struct Key {
    unsigned Base, Index = 0, Scale = 1;
    bool IsPerCPU = false;
    std::string Symbol = {};
    /// Zero stands for every near displacement.
    int64_t FarOffset = 0;

    auto fields() const {
      return std::tie(Base, Index, Scale, IsPerCPU, Symbol, FarOffset);
    }
    bool operator<(const Key &Other) const { return fields() < Other.fields(); }
  };

  static Key keyOf(const Address &From);

  /// The steps since the last proof.
  std::map<Key, unsigned> Steps;
};

} // namespace iskios

#endif
