// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Knows how far %rsp lies below its value on entry, throughout a function.

#ifndef ISKIOS_FRAME_H
#define ISKIOS_FRAME_H

#include "llvm/CodeGen/MachineFunction.h"
#include <optional>

namespace iskios {

constexpr int WordSize = 8;

/// Depths are in words.
class Frame {
public:
  /// Gives nothing if %rsp changes by an amount that is not a constant.
  static std::optional<Frame> of(const llvm::MachineFunction &MF);

  /// The depth between prologue and epilogue. No call is made above it.
  int body() const { return Body; }
  int depthBefore(const llvm::MachineBasicBlock &Block,
                  llvm::MachineBasicBlock::const_iterator Place) const;
  /// Whether \p MI raises %rsp above the body.
  bool isLeftBy(const llvm::MachineInstr &MI) const;

  /// Takes note of an empty block that falls into \p Next.
  void addLanding(const llvm::MachineBasicBlock &Landing,
                  const llvm::MachineBasicBlock &Next);

private:
  int Body = 0;
  llvm::DenseMap<const llvm::MachineInstr *, int> Before;
  llvm::DenseMap<const llvm::MachineBasicBlock *, int> AtEnd;
};

} // namespace iskios

#endif
