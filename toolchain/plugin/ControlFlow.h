// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Says how an instruction passes control, and refuses every way that the
// passes cannot protect.

#ifndef ISKIOS_CONTROLFLOW_H
#define ISKIOS_CONTROLFLOW_H

#include "llvm/CodeGen/MachineFunction.h"

namespace iskios {

enum class Transfer {
  /// Falls through, or jumps to a fixed address.
  None,
  DirectCall,
  IndirectCall,
  /// A jump table, a computed goto or an indirect tail call.
  IndirectJump,
  Return,
  /// Inline assembly that holds a call.
  AssemblyCall,
};

/// Only for final code: earlier, tail calls and returns are still pseudos.
Transfer classify(const llvm::MachineInstr &MI);

bool isAssemblyCall(const llvm::MachineInstr &MI);

/// Whether final code calls, in any way, and so loses its %r10.
bool isCall(const llvm::MachineInstr &MI);

/// objtool reports any code after such a call as unreachable.
bool neverReturns(const llvm::MachineInstr &Call);

/// The first place in the entry block, or the one after its call of the tracer.
llvm::MachineBasicBlock::iterator startOfBody(llvm::MachineFunction &MF);

/// Fails if assembly goes on after a call without naming its own return point.
void requireCallsComeLast(const llvm::MachineInstr &Assembly);

/// Fails unless the function and its callees may all overwrite %r10.
void requirePlainConvention(const llvm::MachineFunction &MF);

[[noreturn]] void refuse(const llvm::MachineFunction &MF,
                         const llvm::Twine &Reason);

} // namespace iskios

#endif
