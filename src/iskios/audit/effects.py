"""What each instruction does to registers, memory and control flow, for the rule `reads`."""

from dataclasses import dataclass, field
from enum import Enum, auto

from iced_x86 import (
    Code,
    FlowControl,
    Instruction,
    InstructionInfo,
    InstructionInfoFactory,
    Mnemonic,
    OpKind,
    Register,
    RegisterExt,
)

from iskios.audit.accesses import WORD_LOADS, Accesses, accesses_of
from iskios.audit.binary import Binary
from iskios.audit.decoding import WRITES
from iskios.audit.fixed_reads import FixedReads, Target
from iskios.audit.layout_rule import LIMIT
from iskios.audit.operands import NAMES, SEGMENTS, Operands, references_in, signed
from iskios.audit.policy import Policy
from iskios.audit.program import View
from iskios.audit.sums import GS, RSP, STACK, Sum, alone


class Way(Enum):
    """How control goes on."""

    NEXT = auto()
    NOP = auto()
    BRANCH = auto()
    JUMP = auto()
    CALL = auto()
    # A return or an indirect jump.
    LEAVE = auto()
    TRAP = auto()
    INT3 = auto()


_NO_ACCESSES = Accesses()


@dataclass(slots=True)
class Effect:
    way: Way
    mnemonic: int
    # Of a direct branch or call.
    target: int | None = None
    memory: Accesses = field(default_factory=lambda: _NO_ACCESSES)
    # What a bndcu checks, or what a cmp does if its ja follows.
    checks: Sum | None = None
    assigns: tuple[str, Sum] | None = None
    clobbers: frozenset[str] = frozenset()
    # A position that it puts into a register or into memory.
    takes: int | None = None
    problem: str | None = None


UNDECODABLE = Effect(Way.TRAP, Mnemonic.INVALID, problem="these bytes are no instruction")
_WAYS = {
    FlowControl.NEXT: Way.NEXT,
    FlowControl.XBEGIN_XABORT_XEND: Way.NEXT,
    FlowControl.CONDITIONAL_BRANCH: Way.BRANCH,
    FlowControl.UNCONDITIONAL_BRANCH: Way.JUMP,
    FlowControl.CALL: Way.CALL,
    FlowControl.INDIRECT_CALL: Way.CALL,
    FlowControl.INTERRUPT: Way.CALL,
    FlowControl.INDIRECT_BRANCH: Way.LEAVE,
    FlowControl.RETURN: Way.LEAVE,
    FlowControl.EXCEPTION: Way.TRAP,
}
_OWN_WAYS = {Mnemonic.NOP: Way.NOP, Mnemonic.INT3: Way.INT3, Mnemonic.XBEGIN: Way.BRANCH}
_SIGNS = {
    **dict.fromkeys((Code.ADD_RM64_IMM8, Code.ADD_RM64_IMM32, Code.ADD_RAX_IMM32), 1),
    **dict.fromkeys((Code.SUB_RM64_IMM8, Code.SUB_RM64_IMM32, Code.SUB_RAX_IMM32), -1),
}
_STEPS = {Code.INC_RM64: 1, Code.DEC_RM64: -1}
_COMPARES = (Code.CMP_RAX_IMM32, Code.CMP_RM64_IMM32)
_LOADS_OF_CONSTANTS = (Code.MOV_R64_IMM64, Code.MOV_RM64_IMM32, Code.PUSHQ_IMM32)
_PUSHES_AND_POPS = (Mnemonic.PUSH, Mnemonic.POP, Mnemonic.PUSHFQ, Mnemonic.POPFQ)
_WRITTEN_NAMES = NAMES | SEGMENTS
_R_X86_64_32S = 11
_INFO = InstructionInfoFactory()


class Effects:
    def __init__(self, binary: Binary, policy: Policy) -> None:
        self._binary, self._has_mpx = binary, policy.has_mpx
        self._fixed = FixedReads(binary, policy)
        # Most instructions occur many times, and do the same wherever they are.
        self._by_bytes: dict[bytes, Effect] = {}

    def at(self, view: View, start: int, end: int) -> Effect:
        binary, code = self._binary, view.code[start:end]
        references = references_in(binary, view, start, end) if binary.references else {}
        is_relocated = bool(references)
        if not is_relocated and (known := self._by_bytes.get(code)):
            return known
        operands = Operands(binary, code, start, references)
        effect = self._of(operands)
        is_relative = effect.target is not None or operands.instruction.is_ip_rel_memory_operand
        if not is_relocated and not is_relative:
            self._by_bytes[code] = effect
        return effect

    def _of(self, operands: Operands) -> Effect:
        instruction = operands.instruction
        if not instruction:
            return UNDECODABLE
        mnemonic = instruction.mnemonic
        effect = Effect(_OWN_WAYS.get(mnemonic) or _WAYS[instruction.flow_control], mnemonic)
        if operands.has_stray_reference:
            effect.problem = "a relocation changes the instruction in a way that is not understood"
        if instruction.op0_kind == OpKind.NEAR_BRANCH64:
            effect.target = signed(instruction.near_branch_target)
            if not (instruction.is_loop or instruction.is_loopcc):
                return effect

        info = _INFO.info(instruction)
        if used := info.used_memory():
            effect.memory = accesses_of(operands, used, self._fixed)
        effect.checks = self._checked(operands)
        effect.assigns = self._assignment(operands)
        effect.takes = self._taken(operands)
        written = _written(instruction, info)
        effect.clobbers = frozenset(written - {effect.assigns[0]} if effect.assigns else written)
        if self._spoils_bounds(operands, info):
            effect.problem = "%bnd0 is loaded from elsewhere than krx_bounds"
        return effect

    def _checked(self, operands: Operands) -> Sum | None:
        instruction = operands.instruction
        if instruction.code in _COMPARES and instruction.op0_kind == OpKind.REGISTER:
            reference = operands.immediate
            limit = Target(reference.offset if reference else instruction.immediate(1), reference)
            is_whole = reference is None or reference.kind == _R_X86_64_32S
            if is_whole and self._fixed.is_symbol(limit, LIMIT):
                return Sum(alone(NAMES[instruction.op0_register]))
        is_bndcu = instruction.mnemonic == Mnemonic.BNDCU
        if is_bndcu and self._has_mpx and instruction.op0_register == Register.BND0:
            if instruction.op1_kind == OpKind.REGISTER:
                return Sum(alone(NAMES[instruction.op1_register]))
            return operands.effective_address()
        return None

    def _assignment(self, operands: Operands) -> tuple[str, Sum] | None:
        """The register that gets a value which is a sum, and that sum."""
        instruction = operands.instruction
        code, register = instruction.code, NAMES.get(instruction.op0_register)
        if instruction.mnemonic in _PUSHES_AND_POPS:
            is_load = instruction.mnemonic == Mnemonic.POP and (
                RegisterExt.full_register(instruction.op0_register) == Register.RSP
            )
            return None if is_load else (RSP, Sum(STACK, instruction.stack_pointer_increment))
        if register is None or operands.immediate:
            return None
        if code in _SIGNS:
            return register, Sum(alone(register), _SIGNS[code] * signed(instruction.immediate(1)))
        if code in _STEPS:
            return register, Sum(alone(register), _STEPS[code])
        if code == Code.LEA_R64_M and (address := operands.effective_address()):
            return register, address
        if instruction.mnemonic == Mnemonic.MOV and instruction.op1_register in NAMES:
            return register, Sum(alone(NAMES[instruction.op1_register]))
        is_per_cpu = code in WORD_LOADS and instruction.memory_segment == Register.GS
        if is_per_cpu and self._reads_symbol(operands, "this_cpu_off"):
            return register, Sum(alone(GS))
        return None

    def _taken(self, operands: Operands) -> int | None:
        instruction, base = operands.instruction, self._binary.base
        if instruction.mnemonic == Mnemonic.LEA and instruction.memory_base == Register.RIP:
            # _THIS_IP_ takes the address of the next instruction, only to report it.
            position = signed(instruction.ip_rel_memory_address)
            return None if position == instruction.next_ip else position
        if instruction.code in _LOADS_OF_CONSTANTS and base is not None:
            return instruction.immediate(instruction.op_count - 1) - base
        return None

    def _spoils_bounds(self, operands: Operands, info: InstructionInfo) -> bool:
        instruction = operands.instruction
        if instruction.op0_register != Register.BND0 or info.op0_access not in WRITES:
            return False
        is_load = instruction.mnemonic == Mnemonic.BNDMOV and (
            instruction.memory_segment not in SEGMENTS
        )
        return not (is_load and self._reads_symbol(operands, "krx_bounds"))

    def _reads_symbol(self, operands: Operands, name: str) -> bool:
        target = operands.target() if operands.instruction.op1_kind == OpKind.MEMORY else None
        return target is not None and self._fixed.is_symbol(target, name)


def _written(instruction: Instruction, info: InstructionInfo) -> set[str]:
    if instruction.mnemonic in (Mnemonic.SWAPGS, Mnemonic.WRGSBASE):
        return {GS}
    used = (used.register for used in info.used_registers() if used.access in WRITES)
    whole = map(RegisterExt.full_register, used)
    return {_WRITTEN_NAMES[register] for register in whole if register in _WRITTEN_NAMES}
