// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The instructions that put a function's registers on the shadow, and get them
// back.

#ifndef ISKIOS_SHADOWSLOT_H
#define ISKIOS_SHADOWSLOT_H

#include "Passes.h"
#include "SavePlan.h"
#include "Sequence.h"

namespace iskios {

/// The kernel has a shared write for each of these words in each plane.
constexpr unsigned SharedWords = 8;

class ShadowSlot {
public:
  /// \p Word counts up from %rsp. Each of \p Protected takes one word.
  ShadowSlot(const ShadowOptions &Options, const X86Names &X86, unsigned Plane,
             unsigned Word, llvm::ArrayRef<llvm::MCRegister> Protected)
      : Options(Options), X86(X86), Plane(Plane), Word(Word),
        Protected(Protected) {}

  void save(const ShadowAccess &Access) const;
  /// Returns its first instruction.
  llvm::MachineInstr &reload(const ShadowAccess &Access) const;

private:
  int64_t displacement(size_t Pushed) const;
  unsigned writeDisableBit() const { return 2u << (2 * Options.Key); }

  void flipWriteDisable(Sequence &Code, uint16_t Expected) const;
  void jumpToEndIfSaved(Sequence &Code, int Pushed) const;
  void writeInline(Sequence &Code, int Pushed) const;
  void callSharedWrite(Sequence &Code, int Pushed) const;

  const ShadowOptions &Options;
  const X86Names &X86;
  const unsigned Plane, Word;
  const llvm::SmallVector<llvm::MCRegister, 2> Protected;
};

} // namespace iskios

#endif
