// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Inlines the calls that a training run made often, at a higher threshold than
// others. Each line of -iskios-hot-calls=FILE is a comment, or
//
//   <caller> <callee> <calls in a million instructions>

#include "IRPasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Transforms/IPO/Inliner.h"

using namespace llvm;

static cl::opt<std::string>
    HotCallsFile("iskios-hot-calls",
                 cl::desc("A list of the calls to inline more eagerly"));

namespace {

/// The more often a call is made, the more code it is worth.
constexpr unsigned ThresholdPerCall = 5, MaxThreshold = 6000;
/// Inlining merges frames, and the kernel's stacks stay as small as they are.
constexpr uint64_t MaxCalleeFrameBytes = 256;

/// By caller, and then by callee.
using Rates = StringMap<StringMap<unsigned>>;

class InlineHotCalls : public PassInfoMixin<InlineHotCalls> {
public:
  explicit InlineHotCalls(Rates Hot) : Hot(std::move(Hot)) {}
  PreservedAnalyses run(LazyCallGraph::SCC &Component,
                        CGSCCAnalysisManager &Analyses, LazyCallGraph &Graph,
                        CGSCCUpdateResult &Update);

private:
  Rates Hot;
  InlinerPass Inliner;
};

} // namespace

static Rates readRates(StringRef Path) {
  auto Text = MemoryBuffer::getFile(Path, /*IsText=*/true);
  if (!Text)
    reportFatalUsageError("iskios: cannot read " + Path + ": " +
                          Text.getError().message());
  Rates Result;
  for (line_iterator Line(**Text); !Line.is_at_end(); ++Line) {
    SmallVector<StringRef, 3> Words;
    SplitString(Line->split('#').first, Words);
    if (!Words.empty() &&
        (Words.size() != 3 ||
         !to_integer(Words[2], Result[Words[0]][Words[1]], 10)))
      reportFatalUsageError("iskios: " + Path + ":" +
                            Twine(Line.line_number()) +
                            " is not a caller, a callee and a number");
  }
  return Result;
}

static uint64_t frameBytes(const Function &F) {
  uint64_t Bytes = 0;
  for (const Instruction &I : F.getEntryBlock())
    if (const auto *Variable = dyn_cast<AllocaInst>(&I))
      if (auto Size = Variable->getAllocationSize(F.getDataLayout()))
        Bytes += Size->getKnownMinValue();
  return Bytes;
}

/// LLVM's own judgement, with all its refusals, at a higher threshold.
static bool isWorthInlining(CallBase &Call, unsigned Rate,
                            FunctionAnalysisManager &Analyses) {
  Function &Callee = *Call.getCalledFunction();
  if (frameBytes(Callee) > MaxCalleeFrameBytes ||
      Callee.getSection() != Call.getCaller()->getSection())
    return false;
  int Threshold =
      std::min(Rate, MaxThreshold / ThresholdPerCall) * ThresholdPerCall;
  return bool(getInlineCost(
      Call, getInlineParams(Threshold),
      Analyses.getResult<TargetIRAnalysis>(Callee),
      [&](Function &F) -> AssumptionCache & {
        return Analyses.getResult<AssumptionAnalysis>(F);
      },
      [&](Function &F) -> const TargetLibraryInfo & {
        return Analyses.getResult<TargetLibraryAnalysis>(F);
      }));
}

PreservedAnalyses InlineHotCalls::run(LazyCallGraph::SCC &Component,
                                      CGSCCAnalysisManager &Analyses,
                                      LazyCallGraph &Graph,
                                      CGSCCUpdateResult &Update) {
  FunctionAnalysisManager &OfFunctions =
      Analyses.getResult<FunctionAnalysisManagerCGSCCProxy>(Component, Graph)
          .getManager();
  bool Found = false;
  for (LazyCallGraph::Node &Node : Component) {
    auto Callees = Hot.find(Node.getFunction().getName());
    if (Callees == Hot.end())
      continue;
    for (Instruction &I : instructions(Node.getFunction())) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      unsigned Rate = Callee ? Callees->second.lookup(Callee->getName()) : 0;
      if (!Rate || Callee->isDeclaration() ||
          Graph.lookupSCC(Graph.get(*Callee)) == &Component ||
          !isWorthInlining(*Call, Rate, OfFunctions))
        continue;
      Call->addFnAttr(Attribute::AlwaysInline);
      Found = true;
    }
  }
  return Found ? Inliner.run(Component, Analyses, Graph, Update)
               : PreservedAnalyses::all();
}

/// After the ordinary inliner, a function makes the calls that training saw.
void iskios::addHotCalls(PassBuilder &Builder) {
  Builder.registerCGSCCOptimizerLateEPCallback(
      [](CGSCCPassManager &Passes, OptimizationLevel) {
        if (!HotCallsFile.empty())
          Passes.addPass(InlineHotCalls(readRates(HotCallsFile)));
      });
}
