"""What is known of a function's frame at one place, and how instructions change it."""

import re
from functools import lru_cache
from typing import NamedTuple

from iced_x86 import Code, Decoder, Register

from iskios.audit.decoding import writes
from iskios.audit.planes import Slot

# mov %rsp, (%r11); mov %r11, %rsp, and pop %rsp: a visit to the IRQ stack.
TO_IRQ_STACK, FROM_IRQ_STACK = bytes.fromhex("498923 4c89dc"), b"\x5c"
# pop %rsp; cmp %rax, %rsp; cmovne %rax, %rsp, where %rax has that word's shadow.
_MENDED_POP = FROM_IRQ_STACK + bytes.fromhex("4839c4 480f45e0")
_LOAD_LINK = bytes.fromhex("488b8424")
# cmp %rsp, OFFSET(%r11); je: the way round the write of the link's shadow.
_SKIP_LINK = re.compile(rb"\x49\x39\xa3....\x74(.)", re.DOTALL)
_LONGEST_LINK_SAVE = 80
# and $-N, %rsp, less its number
_REALIGN = bytes.fromhex("4883e4"), bytes.fromhex("4881e4")
_SIGNS = {
    Code.SUB_RM64_IMM8: 1,
    Code.SUB_RM64_IMM32: 1,
    Code.ADD_RM64_IMM8: -1,
    Code.ADD_RM64_IMM32: -1,
}


class Frame(NamedTuple):
    # How far %rsp lies below the function's return address, if all paths agree.
    depth: int | None
    # The slots that hold the return address on all paths.
    slots: frozenset[Slot] = frozenset()
    # Whether %r10 has lost the return address on any path.
    is_destroyed: bool = False
    # The depth to come back to, while on the IRQ stack.
    left_at: int | None = None

    def meet(self, other: "Frame") -> "Frame":
        if self == other:
            return self
        is_destroyed = self.is_destroyed or other.is_destroyed
        if (self.depth, self.left_at) != (other.depth, other.left_at):
            return Frame(None, is_destroyed=is_destroyed)
        return Frame(self.depth, self.slots & other.slots, is_destroyed, self.left_at)

    def with_r10(self, *, is_destroyed: bool) -> "Frame":
        return Frame(self.depth, self.slots, is_destroyed, self.left_at)

    def grown(self, size: int | None) -> "Frame":
        if size == 0:
            return self
        if size is None or self.depth is None:
            return Frame(None, is_destroyed=self.is_destroyed)
        depth, slots = self.depth + size, self.slots
        if slots and size < 0:
            # Below %rsp, a slot belongs to the next callee or interrupt.
            slots = frozenset(slot for slot in slots if slot.depth <= depth)
        return Frame(depth, slots, self.is_destroyed)

    def on_irq_stack(self) -> "Frame":
        if self.depth is None:
            return self.grown(None)
        return Frame(None, self.slots, self.is_destroyed, left_at=self.depth)

    def after(self, instruction: bytes) -> "Frame":
        if instruction == FROM_IRQ_STACK and self.left_at is not None:
            return Frame(self.left_at, self.slots, self.is_destroyed)
        if instruction.startswith(_REALIGN) and instruction[-1] >= 0x80 and not self.slots:
            # This only adds to the frame, so a slot within the known depth is still its own.
            return self
        return self.grown(_growth(instruction))


def link_save_start(code: bytes, position: int) -> int | None:
    """Where a visit to the IRQ stack starts, if it first puts the back link on the shadow."""
    for match in _SKIP_LINK.finditer(code, max(position - _LONGEST_LINK_SAVE, 0), position):
        if match.end() + match[1][0] == position:
            return match.start()
    return None


def mended_pop_end(code: bytes, position: int, shadow_offset: int) -> int | None:
    """Where the way back from the IRQ stack ends, if it goes by the shadow of the back link."""
    if not code.startswith(_MENDED_POP, position):
        return None
    load = _LOAD_LINK + shadow_offset.to_bytes(4, "little", signed=True)
    return position + len(_MENDED_POP) if code.endswith(load, 0, position) else None


@lru_cache(maxsize=1 << 14)
def _growth(code: bytes) -> int | None:
    """By how much an instruction lowers %rsp, if that is a constant."""
    instruction = Decoder(64, code).decode()
    if not writes(instruction, Register.RSP):
        return 0
    if instruction.code in _SIGNS:
        return _SIGNS[instruction.code] * _signed(instruction.immediate(1))
    if instruction.code == Code.LEA_R64_M:
        registers = instruction.memory_base, instruction.memory_index
        is_constant = registers == (Register.RSP, Register.NONE)
        return -_signed(instruction.memory_displacement) if is_constant else None
    increment = instruction.stack_pointer_increment
    pops_rsp = increment > 0 and instruction.op0_register in (Register.RSP, Register.SP)
    return -increment if increment and not pops_rsp else None


def _signed(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63
