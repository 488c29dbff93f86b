"""The code of a kernel or a module, laid out as in memory.

Everything in the audit is located by its position: its distance from the first byte of code.
"""

from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

REPLACEMENTS = ".altinstr_replacement"


class Section(NamedTuple):
    name: str
    start: int
    end: int


class Symbol(NamedTuple):
    position: int
    is_function: bool
    is_global: bool
    name: str
    size: int


class Table(NamedTuple):
    position: int
    data: bytes


class Extent(NamedTuple):
    """The addresses of an allocated section of a linked file."""

    name: str
    start: int
    end: int
    is_code: bool


class Reference(NamedTuple):
    """A relocation in a module's code. It points `offset` bytes past its anchor."""

    kind: int
    is_relative: bool
    # An imported symbol, or a name that is unique to one of the module's sections.
    anchor: str
    offset: int
    # That section, or None for an import.
    section: str | None
    is_code: bool


@dataclass(frozen=True)
class Binary:
    code: bytes
    # The address of position 0. A module has none until it is loaded.
    base: int | None
    # The executable sections and their symbols, in order.
    sections: list[Section]
    symbols: list[Symbol]
    tables: dict[str, Table]
    # Made-up positions beyond the code, for the symbols that a module imports.
    imports: dict[int, str]
    # Bytes whose values depend on where a module is loaded.
    unsettled: frozenset[int]
    # The words of read-only data that point into the code, and where to.
    pointers: dict[int, int]
    # What the absolute addresses in a module's code will point to.
    addresses: dict[int, int]
    # Where in the code the words of writable data point.
    variable_targets: frozenset[int]
    # Only of a module, by the position of the field.
    references: dict[int, Reference]
    # Only of a linked file: its sections, and the address of each symbol.
    extents: list[Extent]
    marks: dict[str, int]

    def section_at(self, position: int) -> Section | None:
        return next((s for s in self.sections if s.start <= position < s.end), None)

    def symbol_at(self, position: int) -> tuple[str, int]:
        """The nearest name at or before a position, and the distance from it."""
        section = self.section_at(position)
        if section is None:
            return self.imports.get(position, "outside the code"), 0
        index = bisect_right(self.symbols, position, key=lambda symbol: symbol.position)
        if index and (symbol := self.symbols[index - 1]).position >= section.start:
            return symbol.name, position - symbol.position
        return section.name, position - section.start

    def name_of(self, position: int) -> str:
        name, offset = self.symbol_at(position)
        return f"{name}+{offset:#x}" if offset else name
