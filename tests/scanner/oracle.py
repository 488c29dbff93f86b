"""What iced-x86 finds in the same bytes. Nothing here knows how a sequence is encoded."""

import functools
from typing import NamedTuple

from iced_x86 import Code, Decoder, DecoderOptions, Encoder, Instruction

PAGE = 4096
_WRITES_PKRU = {Code.WRPKRU, Code.XRSTOR_MEM, Code.XRSTOR64_MEM}
_ESCAPE = 0x0F  # Begins every two-byte opcode, and is never a prefix.
_LONGEST = 15
_PADDING = bytes(4 * _LONGEST)

# Instructions with their sizes. Each listing starts at address 0, which fixes its branch's target.
_MASKED = [
    [
        (Code.OR_EAX_IMM32, "or eax,0FFFFh", 5),
        (Code.WRPKRU, "wrpkru", 3),
        (compare, "cmp ax,0FFFFh", 4),
        (Code.JNE_REL8_64, "jne short 0", 2),
    ]
    for compare in (Code.CMP_RM16_IMM8, Code.CMP_AX_IMM16)
]
_MASK_BYTES, _MASKED_BYTES = 5, 14
_UD2 = (Code.UD2, "ud2", 2)
_RING_CHECKS = [
    [move, (Code.TEST_RM8_IMM8, "test cl,3", 3), (Code.JE_REL8_64, branch, 2), _UD2]
    for move, branch in [
        ((Code.MOV_R32M16_SREG, "mov ecx,cs", 2), "je short 9"),
        ((Code.MOV_R64M16_SREG, "mov rcx,cs", 3), "je short 000000000000000Ah"),
    ]
]
_MASK_CHECKS = [
    [(Code.TEST_EAX_IMM32, "test eax,200h", 5), (Code.JE_REL8_64, "je short 9", 2), _UD2]
]


class Sequence(NamedTuple):
    opcode: int
    """The offset of its first byte after any prefixes."""
    end: int
    is_wrpkru: bool


def sequences(code, stop=None, bits=64):
    """Decodes from every offset before `stop`. Zeros complete what runs past the end."""
    decoder = Decoder(bits, code + _PADDING, DecoderOptions.NO_INVALID_CHECK)
    instruction, found = Instruction(), set()
    for offset in range(stop or len(code)):
        decoder.position = offset
        decoder.decode_out(instruction)
        if instruction.code in _WRITES_PKRU:
            opcode, end = code.index(_ESCAPE, offset), offset + instruction.len
            found.add(Sequence(opcode, end, instruction.code == Code.WRPKRU))
    return found


def _begins_with(code, listing):
    """Only the plain encoding counts, without a spare prefix or an ignored bit."""
    decoder, encoder = Decoder(64, code), Encoder(64)
    for expected in listing:
        instruction = decoder.decode()
        if (instruction.code, str(instruction), instruction.len) != expected:
            return False
        encoder.encode(instruction, instruction.ip)
    return encoder.take_buffer() == code[: decoder.position]


def is_masked(code, sequence):
    """The whole loop must lie in one page, as its neighbour can be replaced."""
    start = sequence.opcode - _MASK_BYTES
    rest_of_page = code[start : (start // PAGE + 1) * PAGE] if start >= 0 else b""
    return any(_begins_with(rest_of_page[:_MASKED_BYTES], loop) for loop in _MASKED)


def is_guarded(code, sequence):
    guards = _RING_CHECKS if sequence.is_wrpkru else _MASK_CHECKS
    return any(_begins_with(code[sequence.end :][: len(_PADDING)], guard) for guard in guards)


def sites_needed(page, own_sequences):
    """The end of each sequence that has two of its first three bytes here, for any neighbours."""
    inside = {s.end for s in own_sequences if s.opcode < PAGE - 3 and not is_masked(page, s)}
    return inside | _ends_at_head(page[:_LONGEST]) | _ends_at_tail(page[-3:])


def _ends_at_head(head):
    return {s.end - 1 for s in sequences(bytes([_ESCAPE]) + head, stop=1)}


@functools.lru_cache(maxsize=4096)
def _ends_at_tail(tail):
    if _ESCAPE not in tail[:2]:
        return frozenset()
    # After a ModRM byte in the next page, the low three bits of a SIB byte decide the length.
    following = (bytes([first, second]) for first in range(256) for second in range(8))
    found = (s for more in following for s in sequences(tail + more, stop=2) if s.opcode < 2)
    return frozenset(PAGE - len(tail) + s.end for s in found)
