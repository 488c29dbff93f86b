// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// For clang -fpass-plugin. It runs first, while each access still has the type
// that the source gave it.

#include "Passes.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace {

struct Erim : PassInfoMixin<Erim> {
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    erim::protectPointers(M);
    erim::addGates(M);
    removeFromUsedLists(M, [](Constant *Used) {
      return Used->getName().starts_with("erim_hook_");
    });
    for (Function &F : make_early_inc_range(M)) {
      F.removeDeadConstantUsers();
      if (F.getName().starts_with("erim_hook_") && F.use_empty())
        F.eraseFromParent();
    }
    return PreservedAnalyses::none();
  }
};

} // namespace

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "erim", "0", [](PassBuilder &Builder) {
            Builder.registerPipelineStartEPCallback(
                [](ModulePassManager &Passes, OptimizationLevel) {
                  Passes.addPass(Erim());
                });
          }};
}
