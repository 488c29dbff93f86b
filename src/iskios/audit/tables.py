"""The tables by which Linux changes its code at run time, or resumes it after a trap."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from iced_x86 import Decoder

from iskios.audit.binary import Binary

_ALTERNATIVES, _JUMP_LABELS = ".altinstructions", "__jump_table"
_FIXUPS, _BUGS = "__ex_table", "__bug_table"
TABLE_NAMES = (_ALTERNATIVES, _JUMP_LABELS, _FIXUPS, _BUGS)

_X86_FEATURE_ALWAYS = 3 * 32 + 21
_ALT_FLAG_DIRECT_CALL = 2
_BUGFLAG_WARNING = 1
# Of the EX_TYPE_ numbers: those whose handlers write no register, and the one that adds %rcx.
_PLAIN_FIXUPS, _EX_TYPE_UCOPY_LEN = (1, 3, 5, 6, 8, 14), 19
_RCX = 1
# Its handler finishes the load, "mov memory, %reg" with a REX prefix.
_EX_TYPE_ZEROPAD = 20
_NOP = b"\x90"
UD2 = b"\x0f\x0b"


class BadTable(Exception):
    """What is wrong with a table."""


class Patch(NamedTuple):
    site: int
    code: bytes
    # Where the bytes are copied from, if they are in the file.
    origin: range = range(0)
    # A paravirtual call: early in boot it turns from an indirect call into this direct one.
    is_certain_call: bool = False

    @property
    def end(self) -> int:
        return self.site + len(self.code)


def _entries(binary: Binary, name: str, layout: str) -> Iterator[tuple[int, ...]]:
    """Each entry's position, then its fields."""
    position, data = binary.tables.get(name, (0, b""))
    size = struct.calcsize(layout)
    if len(data) % size:
        raise BadTable(f"{name} does not consist of {size}-byte entries, as in Linux 6.12")
    if abs(position) >= 1 << 31:
        raise BadTable(f"{name} lies too far from the code to point into it")
    for index, fields in enumerate(struct.iter_unpack(layout, data)):
        yield position + index * size, *fields


def _code_at(binary: Binary, table: str, start: int, size: int) -> bytes:
    if not 0 <= start <= len(binary.code) - size:
        raise BadTable(f"an entry of {table} points outside the code")
    return binary.code[start : start + size]


def alternatives(binary: Binary) -> Iterator[Patch]:
    entries = list(_entries(binary, _ALTERNATIVES, "<iiHHBB"))
    # Nested alternatives share a site, which is as long as the longest of them says.
    room: dict[int, int] = {}
    for entry, site, _, _, _, size, _ in entries:
        room[entry + site] = max(size, room.get(entry + site, 0))

    for entry, site, origin, feature, flags, _, size in entries:
        site, origin = entry + site, entry + 4 + origin
        if size > len(_code_at(binary, _ALTERNATIVES, site, room[site])):
            raise BadTable(f"an entry of {_ALTERNATIVES} is longer than its site")
        code = _code_at(binary, _ALTERNATIVES, origin, size) if size else b""
        yield Patch(
            site,
            _moved(code, origin, site).ljust(room[site], _NOP),
            range(origin, origin + size),
            (feature, flags) == (_X86_FEATURE_ALWAYS, _ALT_FLAG_DIRECT_CALL),
        )


def _moved(code: bytes, origin: int, site: int) -> bytes:
    """Adjusts the relative references that leave the code, as apply_alternatives() does."""
    moved, decoder = bytearray(code), Decoder(64, code)
    for instruction in decoder:
        fields = decoder.get_constant_offsets(instruction)
        if instruction.is_ip_rel_memory_operand:
            start, width = fields.displacement_offset, 4
        elif instruction.near_branch_target or instruction.is_call_near:
            start, width = fields.immediate_offset, fields.immediate_size
        else:
            continue
        field = slice(instruction.ip + start, instruction.ip + start + width)
        distance = int.from_bytes(code[field], "little", signed=True)
        if not 0 <= instruction.next_ip + distance <= len(code):
            moved[field] = ((distance + origin - site) % 256**width).to_bytes(width, "little")
    return bytes(moved)


def jump_labels(binary: Binary) -> Iterator[Patch]:
    """The state that each static branch is not in: a jump for a NOP, and the reverse."""
    for entry, site, target, _ in _entries(binary, _JUMP_LABELS, "<iiq"):
        site, target = entry + site, entry + 4 + target
        opcode = _code_at(binary, _JUMP_LABELS, site, 2)[0]
        size, jump = (2, b"\xeb") if opcode in (0x66, 0xEB) else (5, b"\xe9")
        if _code_at(binary, _JUMP_LABELS, site, size).startswith(jump):
            yield Patch(site, _NOP * size)
        else:
            distance = (target - site - size) % 256 ** (size - 1)
            yield Patch(site, jump + distance.to_bytes(size - 1, "little"))


def fixups(binary: Binary) -> dict[int, int]:
    """Where the kernel goes on after an instruction faults."""
    entries = _entries(binary, _FIXUPS, "<iii")
    return {entry + fault: entry + 4 + fixup for entry, fault, fixup, _ in entries}


def fixup_registers(binary: Binary) -> dict[int, tuple[int, ...]]:
    """The numbers of the registers that the handler of each fault sets."""
    registers: dict[int, tuple[int, ...]] = {}
    for entry, fault, _, kind, flags in _entries(binary, _FIXUPS, "<iiBB2x"):
        # A handler that is given no register sets %rax, which is number 0.
        named = () if kind in _PLAIN_FIXUPS else (flags & 15,)
        if kind == _EX_TYPE_ZEROPAD:
            rex, _, modrm = binary.code[entry + fault : entry + fault + 3].ljust(3, b"\0")
            named = ((rex & 4) << 1 | modrm >> 3 & 7,)
        registers[entry + fault] = (*named, _RCX) if kind == _EX_TYPE_UCOPY_LEN else named
    return registers


def warnings(binary: Binary) -> set[int]:
    """The UD2 instructions of WARN(), after which the kernel goes on."""
    _, data = binary.tables.get(_BUGS, (0, b""))
    # With CONFIG_DEBUG_BUGVERBOSE an entry also names a file and a line.
    for layout in ("<i6xH", "<iH2x"):
        if len(data) % struct.calcsize(layout) == 0:
            traps = {entry + trap: flags for entry, trap, flags in _entries(binary, _BUGS, layout)}
            if all(trap >= 0 and binary.code.startswith(UD2, trap) for trap in traps):
                return {trap for trap, flags in traps.items() if flags & _BUGFLAG_WARNING}
    raise BadTable(f"an entry of {_BUGS} does not point to a UD2")
