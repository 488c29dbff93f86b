// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Encodes MPX's check of an upper bound: F2 [REX] 0F 1A /r.

#include "CheckWriter.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace iskios;

// QEMU 7.2 decodes a memory operand of MPX twice, and so skips a second SIB
// byte and, if there is a base, a second displacement. It gets a NOP to skip.
constexpr char ShortNOP[] = "; .byte 0x90";
constexpr char LongNOP[] = "; .byte 0x0f, 0x1f, 0x44, 0x00, 0x00";

bool iskios::suitsBndcu(const Address &From) {
  const MachineOperand &Displacement = From.Displacement;
  return Displacement.isImm() || Displacement.isGlobal() ||
         Displacement.isJTI();
}

static std::string displacement(const MachineOperand &Operand,
                                const MachineFunction &MF) {
  if (Operand.isImm())
    return formatv(".long {0}", Operand.getImm());
  const MCSymbol *Symbol =
      Operand.isJTI() ? MF.getJTISymbol(Operand.getIndex(), MF.getContext())
                      : MF.getTarget().getSymbol(Operand.getGlobal());
  // A plain .long would not be sign-extended.
  return formatv(".reloc ., R_X86_64_32S, \"{0}\" + {1}; .long 0",
                 Symbol->getName(), Operand.isJTI() ? 0 : Operand.getOffset());
}

std::string iskios::bndcu(const Address &From, const MachineFunction &MF) {
  constexpr unsigned NoIndex = 4, NoBase = 5;
  constexpr unsigned RegisterForm = 0xc0, WithSIB = 0x04, WithLong = 0x80;
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  unsigned Base = From.Base ? TRI.getEncodingValue(From.Base) : NoBase;
  unsigned Index = From.Index ? TRI.getEncodingValue(From.Index) : NoIndex;

  std::string Text = ".byte 0xf2";
  if (unsigned Extensions = (Index >> 3) << 1 | Base >> 3)
    Text += formatv(", {0:x}", 0x40 | Extensions);
  Text += ", 0x0f, 0x1a";
  if (From.isNearItsBase())
    return Text + formatv(", {0:x}", RegisterForm | (Base & 7)).str();

  unsigned SIB = Log2_32(From.Scale) << 6 | (Index & 7) << 3 | (Base & 7);
  // As ever, a near displacement makes no difference.
  bool IsNear = From.Displacement.isImm() && isNear(From.Displacement.getImm());
  if (IsNear && From.Base && (Base & 7) != NoBase)
    return Text + formatv(", {0:x}, {1:x}", WithSIB, SIB).str() + ShortNOP;
  return Text +
         formatv(", {0:x}, {1:x}; {2}", WithSIB | (From.Base ? WithLong : 0),
                 SIB, displacement(From.Displacement, MF))
             .str() +
         (From.Base ? LongNOP : ShortNOP);
}
