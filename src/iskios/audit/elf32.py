"""Reads a 32-bit kernel or module, whose code is too far from its data to lay out as one."""

import io
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import SymbolTableSection

from iskios.audit import elf
from iskios.audit.binary import Extent


@dataclass(frozen=True)
class Part:
    """An allocated section. In a module, each starts at 0."""

    extent: Extent
    data: bytes
    names: dict[int, str]
    # The section that each relocated field points into, by the field's address.
    targets: dict[int, str]


@dataclass(frozen=True)
class File:
    is_module: bool
    parts: list[Part]
    marks: dict[str, int]

    def read(self, address: int, size: int) -> bytes:
        for part in self.parts:
            if 0 <= (offset := address - part.extent.start) <= len(part.data) - size:
                return part.data[offset : offset + size]
        return b""


def load(path: Path) -> File:
    with elf.content_of(path) as content:
        parsed = ELFFile(io.BytesIO(content))
        if parsed["e_machine"] != "EM_386":
            raise elf.Unusable("is not for i386, and only that has limits on its segments")
        table = parsed.get_section_by_name(".symtab")
        if not isinstance(table, SymbolTableSection):
            raise elf.Unusable("is stripped, and the audit needs symbols")
        sections, symbols = list(parsed.iter_sections()), list(table.iter_symbols())
        homes = dict(enumerate(section.name for section in sections))
        names: dict[int | str, dict[int, str]] = {}
        # Of the names of one place, the linker script's have no size.
        for symbol in sorted(symbols, key=lambda s: s["st_size"]):
            if symbol.name:
                names.setdefault(symbol["st_shndx"], {})[symbol["st_value"]] = symbol.name
        targets = {
            section["sh_info"]: {
                field["r_offset"]: homes.get(symbols[field["r_info_sym"]]["st_shndx"], "")
                for field in section.iter_relocations()
            }
            for section in sections
            if isinstance(section, RelocationSection)
        }
        parts = [
            Part(
                Extent(
                    s.name,
                    s["sh_addr"],
                    s["sh_addr"] + s["sh_size"],
                    bool(s["sh_flags"] & SH_FLAGS.SHF_EXECINSTR),
                ),
                s.data(),
                names.get(index, {}),
                targets.get(index, {}),
            )
            for index, s in enumerate(sections)
            if s["sh_flags"] & SH_FLAGS.SHF_ALLOC and s["sh_size"]
        ]
        marks = {symbol.name: symbol["st_value"] for symbol in symbols}
        return File(parsed["e_type"] == "ET_REL", parts, marks)
