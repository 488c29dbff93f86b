// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// On i386, arguments take every register that a callee need not save, and one
// that it saves would leave a copy that tells the decoy. So a decoy comes two
// words below the return address, where the callee's frame pointer then goes.
// An interrupt on the way leaves a poor decoy in that one frame.
//
//   call          movl $tripwire, -12(%esp)
//
//                 decoy below           decoy above
//   entry         push -8(%esp)         push (%esp)
//                                       push -4(%esp)
//                                       pop  4(%esp)
//   return        add  $4, %esp         pop  (%esp)
//   tail call     pop  -8(%esp)         push 4(%esp)
//                                       add  $4, %esp
//                                       pop  (%esp)
//
// A push computes its address before it moves %esp, and a pop after.

#include "ControlFlow.h"
#include "DecoyCarriers.h"
#include "HidingOpcodes.h"

using namespace llvm;
using namespace iskios;

/// In words, from the stack pointer on entry.
constexpr int Inbox = -2;

static void pass(MachineInstr &Call, MCSymbol *Tripwire) {
  const HidingOpcodes &Op = HidingOpcodes::get(*Call.getMF());
  addStackSlot(emitBefore(Call, Op.StoreImmediate), Inbox - 1).addSym(Tripwire);
}

static void store(MachineFunction &MF, bool IsBelow) {
  const HidingOpcodes &Op = HidingOpcodes::get(MF);
  MachineBasicBlock &Entry = MF.front();
  MachineBasicBlock::iterator Body = startOfBody(MF);
  if (IsBelow) {
    addStackSlot(emitBefore(Entry, Body, Op.PushMemory), Inbox);
    return;
  }
  addStackSlot(emitBefore(Entry, Body, Op.PushMemory), 0);
  addStackSlot(emitBefore(Entry, Body, Op.PushMemory), Inbox + 1);
  addStackSlot(emitBefore(Entry, Body, Op.PopMemory), 1);
}

static void dropWord(MachineInstr &Next, const HidingOpcodes &Op) {
  emitBefore(Next, Op.AddImmediate)
      .addDef(Op.StackPointer)
      .addReg(Op.StackPointer)
      .addImm(Op.WordSize);
}

static void remove(MachineInstr &Exit, bool IsBelow) {
  const HidingOpcodes &Op = HidingOpcodes::get(*Exit.getMF());
  if (IsBelow && Exit.isCall()) {
    addStackSlot(emitBefore(Exit, Op.PopMemory), Inbox);
  } else if (IsBelow) {
    dropWord(Exit, Op);
  } else {
    if (Exit.isCall()) {
      addStackSlot(emitBefore(Exit, Op.PushMemory), 1);
      dropWord(Exit, Op);
    }
    addStackSlot(emitBefore(Exit, Op.PopMemory), 0);
  }
}

const DecoyCarrier iskios::DecoyOnStack{pass, store, remove};
