"""Finds in the emulator's log of stacks how often each function called each other one."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from pathlib import Path

from elftools.elf.elffile import ELFFile
from iced_x86 import Decoder, FlowControl

from iskios.profiling import stacks

Call = tuple[str, str]
"""The caller and the callee."""

_CALL, _CALL_SIZE = 0xE8, 5
_LONGEST_BLOCK = 4096


class Code:
    """A kernel's .text."""

    def __init__(self, vmlinux: Path) -> None:
        with vmlinux.open("rb") as stream:
            text = next(s for s in ELFFile(stream).iter_sections() if s.name == ".text")
            self._start: int = text["sh_addr"]
            self._bytes: bytes = text.data()
        self.name_at = stacks.function_names(vmlinux)
        self.block_length = cache(self._block_length)

    def _read(self, address: int, size: int) -> bytes:
        offset = address - self._start
        return self._bytes[offset : offset + size] if offset >= 0 else b""

    def _block_length(self, address: int) -> int:
        """In instructions. The emulator ends a block at its first branch."""
        code = Decoder(64, self._read(address, _LONGEST_BLOCK))
        return 1 + sum(1 for _ in takewhile(lambda i: i.flow_control == FlowControl.NEXT, code))

    def target_of_call(self, last_byte: int) -> int | None:
        """None unless it is a direct call."""
        call = self._read(last_byte + 1 - _CALL_SIZE, _CALL_SIZE)
        if len(call) < _CALL_SIZE or call[0] != _CALL:
            return None
        return last_byte + 1 + int.from_bytes(call[1:], "little", signed=True)


def by_section(log: Path, code: Code) -> Iterator[dict[Call, float]]:
    """Direct calls in a million of the kernel's instructions, for each section of the log."""
    entering: Counter[tuple[int, int]] = Counter()
    total = 0
    with log.open() as lines:
        for line in lines:
            if line == "-\n":
                yield _rates(entering, total, code)
                entering, total = Counter(), 0
            elif line.endswith("\n"):
                instructions, _, block, *callers = line.split(maxsplit=4)
                if start := int(block, 16):
                    total += int(instructions)
                    if callers and code.target_of_call(site := int(callers[0], 16)) == start:
                        entering[site, start] += int(instructions)


def _rates(entering: Counter[tuple[int, int]], total: int, code: Code) -> dict[Call, float]:
    rates: dict[Call, float] = {}
    for (site, callee), instructions in entering.items():
        call = code.name_at(site), code.name_at(callee)
        rates[call] = rates.get(call, 0) + instructions / code.block_length(callee) * 1e6 / total
    return rates
