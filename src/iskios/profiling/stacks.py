"""Reads the emulator's log of call stacks, and names their functions."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from iskios.errors import HostError
from iskios.measure.counts import EXTRA_CYCLES_PER_WRPKRU

USER = "[user code]"
UNNAMED = "[unnamed code]"

Stack = tuple[str, ...]
"""Functions, from the outermost."""


@dataclass(frozen=True)
class Cost:
    instructions: float = 0
    wrpkru: float = 0

    @property
    def cycles(self) -> float:
        return self.instructions + EXTRA_CYCLES_PER_WRPKRU * self.wrpkru

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.instructions + other.instructions, self.wrpkru + other.wrpkru)


def function_names(vmlinux: Path) -> Callable[[int], str]:
    with vmlinux.open("rb") as stream:
        symbols = ELFFile(stream).get_section_by_name(".symtab")
        if not isinstance(symbols, SymbolTableSection):
            raise HostError(f"{vmlinux} has no symbols")
        # Entry code has no type. Of aliases, the last in this order is taken.
        functions = sorted(
            (symbol["st_value"], symbol["st_size"], symbol.name)
            for symbol in symbols.iter_symbols()
            if symbol["st_size"] and symbol["st_info"]["type"] in ("STT_FUNC", "STT_NOTYPE")
        )

    @cache
    def name_at(address: int) -> str:
        if not address:
            return USER
        start, size, name = functions[bisect_right(functions, (address + 1,)) - 1]
        return str(name) if start <= address < start + size else UNNAMED

    return name_at


def read(
    log: Path, weights: Mapping[int, float], name_at: Callable[[int], str]
) -> dict[Stack, Cost]:
    """The weighted sum of some sections. Section N ends at line N of the counter's log, from 0."""
    costs: dict[Stack, Cost] = defaultdict(Cost)
    section = 0
    with log.open() as lines:
        for line in lines:
            if line == "-\n":
                section += 1
            elif (weight := weights.get(section)) and line.endswith("\n"):
                instructions, wrpkru, *addresses = line.split()
                stack = tuple(name_at(int(address, 16)) for address in reversed(addresses))
                costs[stack] += Cost(weight * int(instructions), weight * int(wrpkru))
    if section <= max(weights):
        raise HostError("the emulator's log of stacks is cut short", "check for a full disk", log)
    return dict(costs)
