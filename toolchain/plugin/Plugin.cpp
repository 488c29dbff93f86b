// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The plugin's options, and where its passes go in the code generator.

#include "Passes.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace iskios;

static cl::opt<bool> SMEP("iskios-smep",
                          cl::desc("Trap on branches to user addresses"));
static cl::opt<std::string> LowSection(
    "iskios-low-section",
    cl::desc("Section whose code runs at low addresses and gets no checks"));
static cl::opt<bool>
    ShadowStack("iskios-shadow-stack",
                cl::desc("Return through %r10, saved on a shadow stack"));
static cl::opt<bool>
    SWO("iskios-swo", cl::desc("Skip shadow writes that would change nothing"));
static cl::opt<bool>
    SaveOnce("iskios-save-once",
             cl::desc("Save once on each path that calls, not at each call"));
static cl::opt<bool>
    SharedWrites("iskios-shared-writes",
                 cl::desc("Write the shadow through the kernel's routines"));
static cl::opt<unsigned>
    Planes("iskios-shadow-planes", cl::init(1),
           cl::desc("Spread the slots over this many shadows of the stack"));
static cl::opt<int>
    ShadowOffset("iskios-shadow-offset",
                 cl::desc("Bytes from a stack word to its shadow"));
static cl::opt<unsigned> ShadowKey("iskios-shadow-key",
                                   cl::desc("The shadow's protection key"));
static cl::opt<unsigned>
    KernelPKRU("iskios-pkru", cl::desc("The low half of the kernel's PKRU"));

static ShadowOptions checkedShadowOptions() {
  if (ShadowOffset == 0)
    reportFatalUsageError("iskios: -iskios-shadow-offset must not be zero");
  if (ShadowKey < 1 || ShadowKey > 7)
    reportFatalUsageError("iskios: -iskios-shadow-key must be from 1 to 7");
  if (KernelPKRU > UINT16_MAX || ((KernelPKRU >> (2 * ShadowKey)) & 3) != 2)
    reportFatalUsageError("iskios: -iskios-pkru must be 16 bits that leave "
                          "the shadow's key readable but not writable");
  if (Planes < 1 || Planes > 5)
    reportFatalUsageError("iskios: -iskios-shadow-planes must be from 1 to 5");
  if (Planes > 1 && ShadowOffset <= GuardPageSize)
    reportFatalUsageError("iskios: planes need -iskios-shadow-offset to be the "
                          "size of the stack and one page");
  return {ShadowOffset, static_cast<uint16_t>(KernelPKRU),
          ShadowKey,    Planes,
          SWO,          SaveOnce,
          SharedWrites};
}

static void addPasses(TargetMachine &TM, PassManagerBase &,
                      TargetPassConfig *Config) {
  for (const cl::opt<bool> *Option : {&SWO, &SaveOnce, &SharedWrites})
    if (*Option && !ShadowStack)
      reportFatalUsageError("iskios: -" + Option->ArgStr +
                            " needs -iskios-shadow-stack");
  if (!SMEP && !ShadowStack)
    return;
  if (TM.getTargetTriple().getArch() != Triple::x86_64)
    reportFatalUsageError("iskios: only x86-64 code can be instrumented");

  // Nothing moves or merges instructions after LiveDebugValues.
  Config->insertPass(&LiveDebugValuesID, createTraceEntryPass());
  if (ShadowStack) {
    Config->insertPass(&TwoAddressInstructionPassID,
                       createReserveReturnRegisterPass());
    Config->insertPass(&LiveDebugValuesID,
                       createShadowStackPass(checkedShadowOptions()));
  }
  // Last, so that no shadow write spills a target between check and branch.
  if (SMEP) {
    Config->insertPass(&FinalizeISelID, createReserveCheckRegistersPass());
    Config->insertPass(&LiveDebugValuesID,
                       createBranchChecksPass(LowSection, ShadowStack));
  }
}

static RegisterTargetPassConfigCallback Registration(addPasses);
