// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Knows how far %rsp lies below its value on entry, throughout a function.

#ifndef ISKIOS_FRAME_H
#define ISKIOS_FRAME_H

#include "llvm/CodeGen/MachineFunction.h"
#include <optional>

namespace iskios {

constexpr int WordSize = 8;

/// Assembly that names %rsp as an operand can make the compiler keep it in
/// another register and copy it back. In a frame of fixed size that changes
/// nothing, unless a callee has had the copy on the writable stack.
bool dropCopiesToRSP(llvm::MachineFunction &MF);

/// Depths are in words, and leave out the padding of a realigned frame.
class Frame {
public:
  /// Gives nothing if %rsp changes by an amount that is not a constant.
  static std::optional<Frame> of(const llvm::MachineFunction &MF);

  /// The depth between prologue and epilogue. No call is made above it.
  int body() const { return Body; }
  int depthBefore(const llvm::MachineBasicBlock &Block,
                  llvm::MachineBasicBlock::const_iterator Place) const;
  /// Whether \p MI raises %rsp above the body, or takes it from %rbp.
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
