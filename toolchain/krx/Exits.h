// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Where control leaves a function, and which registers are free there.

#ifndef ISKIOS_EXITS_H
#define ISKIOS_EXITS_H

#include "llvm/CodeGen/MachineFunction.h"

namespace iskios {

/// The compiler's calls, without tail calls and that of the tracer.
llvm::SmallVector<llvm::MachineInstr *> callsOf(llvm::MachineFunction &MF);

/// The returns and tail calls. A conditional tail call first gets a block of
/// its own, so that what is put before it runs only when it is taken.
llvm::SmallVector<llvm::MachineInstr *> isolateExits(llvm::MachineFunction &MF);

/// Whether \p Reg may be overwritten just before a call or an exit.
bool isFreeBefore(const llvm::MachineInstr &MI, llvm::MCRegister Reg);
bool isFreeOnEntry(const llvm::MachineFunction &MF, llvm::MCRegister Reg);

/// Each prefers %r11. Having none free is an error, except on i386, where three
/// arguments take them all.
llvm::MCRegister scratchBefore(const llvm::MachineInstr &MI);
llvm::MCRegister scratchOnEntry(const llvm::MachineFunction &MF);

} // namespace iskios

#endif
