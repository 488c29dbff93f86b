// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The plugin's options, and where its passes go in the code generator.

#include "IRPasses.h"
#include "Passes.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Plugins/PassPlugin.h"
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
static cl::opt<bool> CalleeSaves("iskios-callee-saves",
                                 cl::desc("Save on entry to each function"));
static cl::opt<bool>
    LFO("iskios-lfo",
        cl::desc("Save nothing in a function that makes no call"));
static cl::opt<bool>
    Hidden("iskios-hidden-shadow",
           cl::desc("Save on entry to a writable shadow that %dr3 locates"));
static cl::opt<std::string>
    TrapSeed("iskios-trap-seed",
             cl::desc("Add pads of traps, whose lengths follow from this"));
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
  if (CalleeSaves && (SMEP || SaveOnce || SharedWrites || Planes > 1))
    reportFatalUsageError("iskios: -iskios-callee-saves rules out the branch "
                          "checks and the tuning");
  return {ShadowOffset, static_cast<uint16_t>(KernelPKRU),
          ShadowKey,    Planes,
          SWO,          SaveOnce,
          SharedWrites, CalleeSaves,
          LFO,          Hidden,
          PageTables};
}

static void require(const cl::opt<bool> &Needed,
                    ArrayRef<const cl::opt<bool> *> Dependants) {
  for (const cl::opt<bool> *Option : Dependants)
    if (*Option && !Needed)
      reportFatalUsageError("iskios: -" + Option->ArgStr + " needs -" +
                            Needed.ArgStr);
}

static void addPasses(TargetMachine &TM, PassManagerBase &,
                      TargetPassConfig *Config) {
  require(ShadowStack, {&SWO, &SaveOnce, &SharedWrites, &CalleeSaves});
  require(CalleeSaves, {&LFO, &Hidden});
  bool Pads = TrapSeed.getNumOccurrences();
  if (Pads && (TrapSeed.empty() || SMEP))
    reportFatalUsageError("iskios: -iskios-trap-seed needs a value, and rules "
                          "out the branch checks");
  if (!SMEP && !ShadowStack && !Pads)
    return;
  if (TM.getTargetTriple().getArch() != Triple::x86_64)
    reportFatalUsageError("iskios: only x86-64 code can be instrumented");

  // Nothing moves or merges instructions after LiveDebugValues.
  if (SMEP || ShadowStack)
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
  // After the shadow stack, so that pads hide its wrpkru too.
  if (Pads)
    Config->insertPass(&LiveDebugValuesID, createTrapPadsPass(TrapSeed));
}

static RegisterTargetPassConfigCallback Registration(addPasses);

static void addIRPasses(PassBuilder &Builder) {
  addTableEntries(Builder);
  addHotCalls(Builder);
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "iskios", "1", addIRPasses};
}
