"""Sorts an instruction's memory operands by what the rule `reads` asks of them."""

from collections.abc import Iterable
from dataclasses import dataclass

from iced_x86 import Code, CodeSize, Instruction, Mnemonic, OpAccess, OpKind, Register, UsedMemory

from iskios.audit.facts import NEAR
from iskios.audit.fixed_reads import FixedReads
from iskios.audit.operands import Operands
from iskios.audit.sums import STACK, Sum

_READS = (OpAccess.READ, OpAccess.COND_READ)
_UPDATES = (OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE)
# The decoder has these as reads, but they bring no byte into a register.
_NON_READS = frozenset(
    (Mnemonic.CLFLUSH, Mnemonic.CLFLUSHOPT, Mnemonic.CLWB, Mnemonic.UMONITOR, Mnemonic.LEAVE)
)
_BIT_TESTS = (Mnemonic.BT, Mnemonic.BTS, Mnemonic.BTR, Mnemonic.BTC)
_MASKED = (Mnemonic.VMASKMOVPS, Mnemonic.VMASKMOVPD, Mnemonic.VPMASKMOVD, Mnemonic.VPMASKMOVQ)
WORD_LOADS = (Code.MOV_R64_RM64, Code.MOV_RAX_MOFFS64)
# The XOR is that of __builtin_return_address().
_KEY_READS = (*WORD_LOADS, Code.XOR_R64_RM64)
_UNCHECKABLE = "no check can confine the address that this instruction reads"


@dataclass(slots=True)
class Accesses:
    # The addresses that need a fact.
    reads: tuple[Sum, ...] = ()
    # Those that are mapped if the instruction does not fault.
    touches: tuple[Sum, ...] = ()
    has_safe_read: bool = False
    has_fixed_read: bool = False
    # Of a read that no fact can help.
    problem: str | None = None


def accesses_of(operands: Operands, used: Iterable[UsedMemory], fixed: FixedReads) -> Accesses:
    instruction, found = operands.instruction, Accesses()
    if instruction.mnemonic in _NON_READS:
        return found
    if instruction.mnemonic == Mnemonic.BNDLDX:
        return Accesses(problem=_UNCHECKABLE)
    for memory in used:
        if memory.access in _READS and not _is_pop(instruction, memory):
            _add_read(found, operands, memory, fixed)
        elif memory.access in _UPDATES:
            # Code is read-only, so the write would fault.
            found.has_safe_read = True
            address = operands.address(memory.base, memory.index, memory.segment)
            if address and not _has_bit_offset(instruction):
                found.touches += (address,)
    return found


def _add_read(found: Accesses, operands: Operands, memory: UsedMemory, fixed: FixedReads) -> None:
    instruction = operands.instruction
    is_explicit = _has_memory_operand(instruction)
    target = operands.target() if is_explicit else None
    found.has_fixed_read |= target is not None
    is_per_cpu = memory.segment == Register.GS
    is_below_4_gib = memory.address_size == CodeSize.CODE32
    if _has_bit_offset(instruction) or memory.vsib_size or instruction.mnemonic == Mnemonic.XLATB:
        found.problem = _UNCHECKABLE
    elif memory.segment == Register.FS:
        found.problem = "the base of %fs is the user's to choose"
    elif (target and is_per_cpu) or (is_below_4_gib and not is_per_cpu):
        found.has_safe_read = True
    elif target:
        found.problem = fixed.why_unsafe(target, is_word_load=instruction.code in _KEY_READS)
        found.has_safe_read = not found.problem
    elif not (address := operands.address(memory.base, memory.index, memory.segment)):
        found.problem = _UNCHECKABLE
    elif address.terms is STACK and abs(address.offset) <= NEAR:
        found.has_safe_read = True
    else:
        found.reads += (address,)
        is_masked = instruction.op_mask != Register.NONE or instruction.mnemonic in _MASKED
        if memory.access == OpAccess.READ and not is_masked:
            found.touches += (address,)


def _has_memory_operand(instruction: Instruction) -> bool:
    return OpKind.MEMORY in map(instruction.op_kind, range(instruction.op_count))


def _is_pop(instruction: Instruction, memory: UsedMemory) -> bool:
    is_implied = instruction.mnemonic == Mnemonic.POP or not _has_memory_operand(instruction)
    return memory.base == Register.RSP and is_implied


def _has_bit_offset(instruction: Instruction) -> bool:
    """A bit's number in a register reaches any distance from the operand."""
    return instruction.mnemonic in _BIT_TESTS and instruction.op1_kind == OpKind.REGISTER
