"""Reads an ELF file, and links it if it is a module."""

import io
import struct
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from elftools.common.exceptions import ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from iskios.audit.binary import Binary, Extent, Reference, Section, Symbol, Table
from iskios.audit.tables import TABLE_NAMES
from iskios.errors import UsageError

# pyelftools needs seconds for a kernel's symbols, so these two are unpacked directly.
_SYMBOL = struct.Struct("<IBBHQQ")
_RELOCATION = struct.Struct("<QIIq")
_STT_FUNC, _STT_SECTION, _STB_LOCAL = 2, 3, 0
# The relocations that Linux's module loader knows: each one's width, and whether it is relative.
_RELOCATION_TYPES = {
    0: (0, False),
    1: (8, False),
    2: (4, True),
    4: (4, True),
    10: (4, False),
    11: (4, False),
    24: (8, True),
}
_ABSOLUTE = {
    kind for kind, (width, relative) in _RELOCATION_TYPES.items() if width and not relative
}
# The kernel's image has to fit into this much address space.
_LARGEST_IMAGE = 1 << 30
_REMEDY = "pass a kernel's vmlinux, a module's .ko file, or a variant's name"


class Unusable(Exception):
    """Why a file cannot be audited, as the rest of a sentence that starts with its name."""


class _RawSection(NamedTuple):
    name: str
    kind: str
    is_code: bool
    address: int
    alignment: int
    link: int
    info: int
    data: memoryview
    size_in_memory: int


class _RawSymbol(NamedTuple):
    name: str
    info: int
    section: int
    value: int
    size: int


def load(path: Path) -> Binary:
    with content_of(path) as content:
        return _lay_out(*_parse(content))


@contextmanager
def content_of(path: Path) -> Iterator[bytes]:
    """Gives what goes wrong in reading the content a message that names the file."""
    try:
        yield _read(path)
    except Unusable as error:
        raise UsageError(f"{path} {error}", remedy=_REMEDY) from error
    except (ELFError, struct.error, LookupError, OverflowError, ValueError) as error:
        raise UsageError(f"{path} is a damaged ELF file: {error}", remedy=_REMEDY) from error


def _read(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise Unusable("is a folder")
        if path.exists() and not path.is_file():
            raise Unusable("is not a regular file")
        content = path.read_bytes()
    except OSError as error:
        raise Unusable(f"cannot be read: {error.strerror}") from error
    if not content:
        raise Unusable("is empty")
    if content.startswith(b"\x7fELF"):
        return content
    if content[0x202:0x206] == b"HdrS":
        raise Unusable("is a compressed boot image (bzImage), not an ELF file")
    if content.startswith((b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")):
        raise Unusable("is compressed: unpack it first")
    raise Unusable("is not an ELF file")


def _parse(content: bytes) -> tuple[list[_RawSection], list[_RawSymbol], bool]:
    if len(content) < 64:
        raise Unusable("is truncated: it ends inside its ELF header")
    elf = ELFFile(io.BytesIO(content))
    if elf.elfclass != 64:
        raise Unusable("is a 32-bit ELF file, not an x86-64 one")
    if elf["e_machine"] != "EM_X86_64" or not elf.little_endian:
        raise Unusable(f"is for another machine ({elf['e_machine']}), not for x86-64")
    if elf["e_shoff"] + elf["e_shnum"] * elf["e_shentsize"] > len(content):
        raise Unusable("is truncated: it ends before its section table does")

    sections = []
    for section in elf.iter_sections():
        kind, start = section["sh_type"], section["sh_offset"]
        is_code = bool(section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR and section["sh_size"])
        if is_code and kind == "SHT_NOBITS":
            raise Unusable(f"lacks the bytes of {section.name}, as a file of debug data does")
        end = start if kind == "SHT_NOBITS" else start + section["sh_size"]
        if end > len(content):
            raise Unusable(f"is truncated: it ends before its section {section.name} does")
        address, alignment, link, info = (
            section[field] for field in ("sh_addr", "sh_addralign", "sh_link", "sh_info")
        )
        data = memoryview(content)[start:end]
        size = section["sh_size"] if section["sh_flags"] & SH_FLAGS.SHF_ALLOC else 0
        sections.append(
            _RawSection(
                section.name, kind, is_code, address, alignment or 1, link, info, data, size
            )
        )
    return sections, _symbols(sections), elf["e_type"] == "ET_REL"


def _symbols(sections: list[_RawSection]) -> list[_RawSymbol]:
    table = next((section for section in sections if section.kind == "SHT_SYMTAB"), None)
    if table is None:
        raise Unusable("is stripped, and the audit needs symbols to find functions and tables")
    names = bytes(sections[table.link].data)
    return [
        _RawSymbol(names[at : names.index(0, at)].decode(errors="replace"), info, *rest)
        for at, info, _, *rest in _SYMBOL.iter_unpack(table.data)
    ]


def _lay_out(sections: list[_RawSection], symbols: list[_RawSymbol], is_module: bool) -> Binary:
    code = {index: section for index, section in enumerate(sections) if section.is_code}
    if not code:
        raise Unusable("has no code")
    base = 0 if is_module else min(section.address for section in code.values())
    starts = _pack(sections) if is_module else [section.address - base for section in sections]
    size = max(starts[index] + len(section.data) for index, section in code.items())
    if size > _LARGEST_IMAGE:
        raise Unusable("spreads its code over more than 1 GiB, which no kernel does")

    contents = {
        index: bytearray(section.data)
        for index, section in enumerate(sections)
        if section.is_code or section.name in TABLE_NAMES
    }
    positions = [
        symbol.value + starts[symbol.section]
        if is_module and symbol.section < len(sections)
        else symbol.value - base
        for symbol in symbols
    ]
    constants = {index: s for index, s in enumerate(sections) if s.name.startswith(".rodata")}
    variables = {index: s for index, s in enumerate(sections) if s.name.startswith(".data")}
    imports, unsettled = {}, set()
    if is_module:
        beyond = max(starts) + max(len(section.data) for section in sections)
        for index, symbol in enumerate(symbols):
            if not 0 < symbol.section < len(sections):
                positions[index] = beyond + index
                imports[beyond + index] = symbol.name
        unsettled = _relocate(sections, starts, contents, symbols, positions)
        addresses = _absolute_targets(sections, starts, positions, code)
        pointers = _absolute_targets(sections, starts, positions, constants)
        in_variables = _absolute_targets(sections, starts, positions, variables)
    else:
        addresses, pointers = {}, _pointers(constants.values(), base, size)
        in_variables = _pointers(variables.values(), base, size)

    image = bytearray(size)
    for index, section in code.items():
        image[starts[index] : starts[index] + len(section.data)] = contents[index]
    tables = _tables_between_symbols(sections, symbols, base) | {
        sections[index].name: Table(starts[index], bytes(data))
        for index, data in contents.items()
        if index not in code
    }
    return Binary(
        code=bytes(image),
        base=None if is_module else base,
        sections=sorted(
            (Section(s.name, starts[i], starts[i] + len(s.data)) for i, s in code.items()),
            key=lambda section: section.start,
        ),
        symbols=sorted(
            Symbol(position, s.info & 15 == _STT_FUNC, s.info >> 4 != _STB_LOCAL, s.name, s.size)
            for s, position in zip(symbols, positions, strict=True)
            if s.section in code and s.info & 15 != _STT_SECTION and 0 <= position < size
            # _einittext marks a section's end, and is no way into the one that follows.
            if position != starts[s.section] + len(code[s.section].data)
        ),
        tables=tables,
        imports=imports,
        unsettled=frozenset(unsettled),
        pointers={place: target for place, target in pointers.items() if 0 <= target <= size},
        addresses=addresses,
        variable_targets=frozenset(at for at in in_variables.values() if 0 <= at < size),
        references=_references(sections, starts, symbols) if is_module else {},
        extents=[
            Extent(s.name, s.address, s.address + s.size_in_memory, s.is_code)
            for s in sections
            if s.size_in_memory and not is_module
        ],
        marks={s.name: s.value for s in symbols if s.section and not is_module},
    )


def _pack(sections: list[_RawSection]) -> list[int]:
    """Places a module's sections one after the other, code first."""
    starts, end = [0] * len(sections), 0
    for index, section in sorted(enumerate(sections), key=lambda pair: not pair[1].is_code):
        starts[index] = end + -end % section.alignment
        end = starts[index] + len(section.data)
    return starts


def _relocate(
    sections: list[_RawSection],
    starts: list[int],
    contents: dict[int, bytearray],
    symbols: list[_RawSymbol],
    positions: list[int],
) -> set[int]:
    """Fills in relative references, and returns the bytes that a loader would set otherwise."""
    unsettled: set[int] = set()
    for section in sections:
        if section.kind != "SHT_RELA" or section.info not in contents:
            continue
        data = contents[section.info]
        for offset, kind, symbol, addend in _RELOCATION.iter_unpack(section.data):
            if kind not in _RELOCATION_TYPES:
                raise Unusable(f"has a relocation of type {kind}, which no module can have")
            width, is_relative = _RELOCATION_TYPES[kind]
            if offset + width > len(data):
                raise ValueError(f"{section.name} points outside its section")
            place = starts[section.info] + offset
            if is_relative:
                distance = positions[symbol] + addend - place
                data[offset : offset + width] = distance.to_bytes(width, "little", signed=True)
            if not is_relative or symbols[symbol].section != section.info:
                unsettled.update(range(place, place + width))
    return unsettled


def _absolute_targets(
    sections: list[_RawSection], starts: list[int], positions: list[int], chosen: Container[int]
) -> dict[int, int]:
    """Where each absolute address in the chosen sections of a module lies, and where it points."""
    return {
        starts[section.info] + offset: positions[symbol] + addend
        for section in sections
        if section.kind == "SHT_RELA" and section.info in chosen
        for offset, kind, symbol, addend in _RELOCATION.iter_unpack(section.data)
        if kind in _ABSOLUTE
    }


def _references(
    sections: list[_RawSection], starts: list[int], symbols: list[_RawSymbol]
) -> dict[int, Reference]:
    references = {}
    for section in sections:
        if section.kind != "SHT_RELA" or not sections[section.info].is_code:
            continue
        for offset, kind, index, addend in _RELOCATION.iter_unpack(section.data):
            (width, is_relative), symbol = _RELOCATION_TYPES[kind], symbols[index]
            if 0 < symbol.section < len(sections):
                home, anchor = sections[symbol.section], f"section {symbol.section}"
                reference = Reference(
                    kind, is_relative, anchor, symbol.value + addend, home.name, home.is_code
                )
            else:
                reference = Reference(kind, is_relative, symbol.name, addend, None, False)
            if width:
                references[starts[section.info] + offset] = reference
    return references


def _pointers(sections: Iterable[_RawSection], base: int, size: int) -> dict[int, int]:
    """The aligned words of a linked file that point into its code."""
    pointers: dict[int, int] = {}
    for section in sections:
        skipped = -section.address % 8
        data, start = section.data[skipped:], section.address + skipped - base
        targets = np.frombuffer(data[: len(data) & ~7], dtype="<u8") - np.uint64(base)
        found = np.flatnonzero(targets <= size)
        places = (start + 8 * index for index in found.tolist())
        pointers.update(zip(places, targets[found].tolist(), strict=True))
    return pointers


def _tables_between_symbols(
    sections: list[_RawSection], symbols: list[_RawSymbol], base: int
) -> dict[str, Table]:
    """The kernel's linker script merges some tables into other sections."""
    marks = {s.name: s for s in symbols if s.name.startswith(("__start_", "__stop_")) and s.section}
    tables = {}
    for name in TABLE_NAMES:
        start, stop = marks.get(f"__start_{name}"), marks.get(f"__stop_{name}")
        if start and stop and start.value < stop.value:
            section = sections[start.section]
            data = section.data[start.value - section.address : stop.value - section.address]
            tables[name] = Table(start.value - base, bytes(data))
    return tables
