// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The passes that work on IR, for which clang needs -fpass-plugin too.

#ifndef ISKIOS_IRPASSES_H
#define ISKIOS_IRPASSES_H

#include "llvm/Support/CommandLine.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace iskios {

extern llvm::cl::opt<bool> PageTables;

void addHotCalls(llvm::PassBuilder &Builder);
void addTableEntries(llvm::PassBuilder &Builder);

} // namespace iskios

#endif
