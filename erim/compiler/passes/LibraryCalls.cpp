// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LibraryCalls.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

void erim::replaceLibraryFunctions(Module &M, bool IsCpi) {
  auto Replace = [&](StringRef Name, StringRef As) {
    Function *Theirs = M.getFunction(Name);
    if (Theirs && Theirs->isDeclaration())
      Theirs->replaceAllUsesWith(
          M.getOrInsertFunction(("erim_safe_" + As).str(),
                                Theirs->getFunctionType())
              .getCallee());
  };
  for (StringRef Name :
       {"memmove", "mempcpy", "__memmove_chk", "realloc", "reallocarray",
        "qsort", "qsort_r", "dlopen", "sigaction", "signal", "__sysv_signal",
        "pthread_create"})
    Replace(Name, Name);
  Replace("memcpy", "memmove");
  Replace("__memcpy_chk", "__memmove_chk");
  if (IsCpi)
    Replace("free", "free");
}

Value *erim::slotFilledBy(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  unsigned Place =
      StringSwitch<unsigned>(Callee ? Callee->getName() : "")
          .Cases({"posix_memalign", "getifaddrs"}, 0)
          .Cases({"pthread_join", "scandir"}, 1)
          .Case("getaddrinfo", 3)
          .Cases({"getpwnam_r", "getpwuid_r", "getgrnam_r", "getgrgid_r"}, 4)
          .Default(Call.arg_size());
  return Place < Call.arg_size() ? Call.getArgOperand(Place) : nullptr;
}
