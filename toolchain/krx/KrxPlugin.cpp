// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The options of kR^X, and where its passes run.

#include "KrxPasses.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace iskios;

static cl::opt<bool> Checks("krx-range-checks",
                            cl::desc("Check that each read lies below code"));
static cl::opt<unsigned> Level("krx-level", cl::init(3),
                               cl::desc("Optimise those checks, from 0 to 3"));
static cl::opt<bool> MPX("krx-mpx", cl::desc("Check with bndcu"));
static cl::opt<std::string>
    Seed("krx-seed", cl::desc("Shuffle functions and blocks by this seed"));
static cl::opt<unsigned>
    Entropy("krx-entropy", cl::init(30),
            cl::desc("The least bits in the order of a function's blocks"));
static cl::opt<bool> XorKeys("krx-xor-keys",
                             cl::desc("Encrypt each return address"));
static cl::opt<bool> Decoys("krx-decoys",
                            cl::desc("Pair each return address with a decoy"));

static void requireSoundOptions() {
  if (Level > unsigned(CheckLevel::Merged))
    reportFatalUsageError("iskios: -krx-level must be from 0 to 3");
  if (MPX && !Checks)
    reportFatalUsageError("iskios: -krx-mpx needs -krx-range-checks");
  if (XorKeys && Decoys)
    reportFatalUsageError("iskios: -krx-xor-keys rules out -krx-decoys");
  if ((Decoys || Seed.getNumOccurrences()) && Seed.empty())
    reportFatalUsageError("iskios: -krx-seed needs a value");
}

static void addPasses(TargetMachine &TM, PassManagerBase &,
                      TargetPassConfig *Config) {
  requireSoundOptions();
  if (!Checks && !XorKeys && Seed.empty())
    return;
  Triple::ArchType Arch = TM.getTargetTriple().getArch();
  if (Arch != Triple::x86_64 && (Checks || Arch != Triple::x86))
    reportFatalUsageError("iskios: only x86-64 code can have range checks, and "
                          "only that or i386 code can be hidden");
  if (Arch == Triple::x86 && TM.isPositionIndependent())
    reportFatalUsageError("iskios: i386 code needs -fno-pic");

  // Nothing moves or merges instructions after LiveDebugValues.
  if (XorKeys)
    Config->insertPass(&LiveDebugValuesID, createXorKeysPass());
  if (Decoys) {
    Config->insertPass(&TwoAddressInstructionPassID,
                       createRoomForDecoyPass(Seed));
    Config->insertPass(&LiveDebugValuesID, createDecoysPass(Seed));
  }
  if (Checks)
    Config->insertPass(&LiveDebugValuesID,
                       createRangeChecksPass(
                           {static_cast<CheckLevel>(Level.getValue()), MPX}));
  if (!Seed.empty())
    Config->insertPass(&LiveDebugValuesID, createShufflePass(Seed, Entropy));
}

static RegisterTargetPassConfigCallback Registration(addPasses);
