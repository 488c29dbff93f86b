"""Splits code into instructions, and sorts out the kinds that the rules care about.

A kernel has millions of instructions. So the decoder is asked only for each one's length, array
operations pick those that may matter, and each distinct one of these is looked at in full.
"""

from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from iced_x86 import (
    Code,
    Decoder,
    FlowControl,
    Instruction,
    InstructionInfoFactory,
    Mnemonic,
    OpAccess,
    Register,
    RegisterExt,
)
from numpy.typing import NDArray

Positions = NDArray[np.int64]
Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
LONGEST_INSTRUCTION = 15


class Kind(IntEnum):
    INSIDE = 0  # not the first byte of an instruction
    OTHER = 1
    INVALID = 2
    CALL = 3
    INDIRECT_CALL = 4
    INDIRECT_JUMP = 5
    RET = 6
    JUMP_TO_R10 = 7  # jmp *%r10
    PASS_R10 = 8  # lea distance(%rip), %r10
    STORE_R10 = 9  # mov %r10, distance(%rsp)
    LOAD_R10 = 10  # mov distance(%rsp), %r10
    CLEAR_R10 = 11  # xor %r10d, %r10d
    WRITE_R10 = 12  # any other write
    LOAD_HIDDEN = 13  # mov (%rsp,%r10), %r10


class Decoded(NamedTuple):
    starts: Positions
    ends: Positions
    kinds: Bytes
    # The direct calls and jumps.
    sources: Positions
    targets: Positions


STORE_R10, LOAD_R10, PASS_R10 = b"\x4c\x89\x94\x24", b"\x4c\x8b\x94\x24", b"\x4c\x8d\x15"
LOAD_HIDDEN = b"\x4e\x8b\x14\x14"
_BY_FIRST_BYTES = {
    b"\x41\xff\xe2": Kind.JUMP_TO_R10,
    b"\x45\x31\xd2": Kind.CLEAR_R10,
    PASS_R10: Kind.PASS_R10,
    STORE_R10: Kind.STORE_R10,
    LOAD_R10: Kind.LOAD_R10,
    LOAD_HIDDEN: Kind.LOAD_HIDDEN,
}
WRITES = (OpAccess.WRITE, OpAccess.COND_WRITE, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE)
_INFO = InstructionInfoFactory()


def _byte_set(*values: int) -> Mask:
    return np.isin(np.arange(256), values)


_PREFIX = _byte_set(*b"\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3", *range(0x40, 0x50))
_SHORT_JUMP = _byte_set(*range(0x70, 0x80), *range(0xE0, 0xE4), 0xEB)
# The returns, and the VEX, EVEX and XOP escapes, which name registers in ways of their own.
_ALWAYS_LOOK = _byte_set(0xC2, 0xC3, 0xCA, 0xCB, 0xC4, 0xC5, 0x62, 0x8F)


def writes(instruction: Instruction, register: int) -> bool:
    return any(
        used.access in WRITES and RegisterExt.full_register(used.register) == register
        for used in _INFO.info(instruction).used_registers()
    )


@lru_cache(maxsize=1 << 16)
def kind_of(code: bytes) -> Kind:
    for start, kind in _BY_FIRST_BYTES.items():
        if code.startswith(start):
            return kind
    instruction = Decoder(64, code).decode()
    if instruction.code == Code.INVALID:
        return Kind.INVALID
    if instruction.is_call_near:
        return Kind.CALL
    if instruction.flow_control == FlowControl.INDIRECT_CALL:
        return Kind.INDIRECT_CALL
    if instruction.flow_control == FlowControl.INDIRECT_BRANCH:
        return Kind.INDIRECT_JUMP
    if instruction.mnemonic in (Mnemonic.RET, Mnemonic.RETF):
        return Kind.RET
    return Kind.WRITE_R10 if writes(instruction, Register.R10) else Kind.OTHER


def decode(code: bytes, spans: Iterable[tuple[int, int]]) -> Decoded:
    """Decodes each span from its first byte."""
    signed_lengths: list[int] = []
    gaps, end_of_last = {}, 0
    for start, end in spans:
        if start < end:
            # Alignment adds megabytes of INT3. The first few may belong to an instruction.
            end = min(end, start + len(code[start:end].rstrip(b"\xcc")) + LONGEST_INSTRUCTION)
            gaps[len(signed_lengths)], end_of_last = start - end_of_last, end
            # An invalid instruction is false.
            signed_lengths += [i.len if i else -i.len for i in Decoder(64, code[start:end])]
    signed = np.array(signed_lengths, dtype=np.int8)
    lengths = np.abs(signed)
    steps = lengths.astype(np.int64)
    steps[list(gaps)] += np.array(list(gaps.values()), dtype=np.int64)
    ends = np.cumsum(steps)
    starts = ends - lengths

    # The padding lets every instruction be read at full length.
    data = np.frombuffer(code + bytes(2 * LONGEST_INSTRUCTION), dtype=np.uint8)
    rex, opcode_bytes = _after_prefixes(data, starts)
    first, second = opcode_bytes[:2]
    valid = signed > 0

    kinds = np.full(len(starts), Kind.OTHER, dtype=np.uint8)
    kinds[first == 0xE8] = Kind.CALL
    is_indirect = (first == 0xFF) & (second >> 3 & 7 >= 2) & (second >> 3 & 7 <= 5)
    chosen = np.flatnonzero(_ALWAYS_LOOK[first] | is_indirect | _may_name_r10(rex, opcode_bytes))
    bounds = zip(starts[chosen].tolist(), ends[chosen].tolist(), strict=True)
    kinds[chosen] = np.frombuffer(bytes(kind_of(code[a:b]) for a, b in bounds), dtype=np.uint8)
    kinds[~valid] = Kind.INVALID

    is_xbegin = (first == 0xC7) & (second == 0xF8)
    is_near = (first | 1 == 0xE9) | (first == 0x0F) & (second >> 4 == 8) | is_xbegin
    short, near = np.flatnonzero(_SHORT_JUMP[first] & valid), np.flatnonzero(is_near & valid)
    short_targets = ends[short] + data[ends[short] - 1].view(np.int8)
    near_targets = ends[near] + data[ends[near, None] + np.arange(-4, 0)].view("<i4").ravel()
    sources = np.concatenate([starts[short], starts[near]])
    return Decoded(starts, ends, kinds, sources, np.concatenate([short_targets, near_targets]))


def _after_prefixes(data: Bytes, starts: Positions) -> tuple[Bytes, list[Bytes]]:
    """Each instruction's REX prefix or 0, and the four bytes from its opcode on."""
    opcodes = starts.copy()
    pending = np.flatnonzero(_PREFIX[data[starts]])
    for _ in range(LONGEST_INSTRUCTION):
        opcodes[pending] += 1
        pending = pending[_PREFIX[data[opcodes[pending]]]]
    before = data[opcodes - 1]
    rex = before * ((opcodes > starts) & (before >> 4 == 4))
    return rex, [data[index:][opcodes] for index in range(4)]


def _may_name_r10(rex: Bytes, opcode_bytes: list[Bytes]) -> Mask:
    """True for at least each instruction with %r10 as a register operand: a 2 that REX extends."""
    first, second, third, fourth = opcode_bytes
    is_escaped = first == 0x0F
    is_escaped_twice = is_escaped & (second | 2 == 0x3A)
    modrm = np.where(is_escaped_twice, fourth, np.where(is_escaped, third, second))
    opcode = np.where(is_escaped, second, first)
    by_reg = (rex & 4 != 0) & (modrm >> 3 & 7 == 2)
    by_rm_or_opcode = (rex & 1 != 0) & ((modrm & 0xC7 == 0xC2) | (opcode & 7 == 2))
    result: Mask = by_reg | by_rm_or_opcode
    return result
