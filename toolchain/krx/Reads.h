// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Says from where an instruction reads.

#ifndef ISKIOS_READS_H
#define ISKIOS_READS_H

#include "llvm/CodeGen/MachineInstr.h"

namespace iskios {

/// The guard gap is many times as large, so no check needs to count these.
constexpr int64_t NearDistance = 32 * 1024;

inline bool isNear(int64_t Distance) {
  return -NearDistance <= Distance && Distance <= NearDistance;
}

struct Address {
  llvm::MCRegister Base, Index;
  unsigned Scale = 1;
  llvm::MachineOperand Displacement = llvm::MachineOperand::CreateImm(0);
  bool IsPerCPU = false;

  /// From the five operands that start at \p First.
  static Address of(const llvm::MachineInstr &MI, unsigned First);

  bool isNearItsBase() const {
    return Base && !Index && !IsPerCPU && Displacement.isImm() &&
           isNear(Displacement.getImm());
  }
  bool isChangedBy(const llvm::MachineInstr &MI) const;
};

struct Read {
  Address From;
  /// Whether the code goes on only if the read took place without a fault.
  bool IsCertain = false;
};

/// Leaves out what the instruction also writes: code is read-only.
llvm::SmallVector<Read, 2> readsOf(const llvm::MachineInstr &MI);

/// Those whose address is known as the statement begins. The kernel checks the
/// others itself, and the audit finds any that it forgets.
llvm::SmallVector<Read, 2> readsOfAssembly(const llvm::MachineInstr &Assembly);

/// Fixed addresses, and those near the stack pointer.
bool isSafe(const Address &From, const llvm::MachineFunction &MF);

/// No register unless \p Name is that of a general one of 64 bits.
llvm::MCRegister registerNamed(llvm::StringRef Name,
                               const llvm::MachineFunction &MF);

/// The sixteen general registers.
llvm::ArrayRef<llvm::MCPhysReg> generalRegisters(const llvm::MachineFunction &);

llvm::StringRef opcodeName(const llvm::MachineInstr &MI);

} // namespace iskios

#endif
