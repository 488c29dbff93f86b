"""A binary's instructions in each state that patching can give them, and the jumps among them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from iced_x86 import Decoder, Instruction, Mnemonic
from numpy.lib.stride_tricks import sliding_window_view

from iskios.audit import tables
from iskios.audit.binary import REPLACEMENTS, Binary
from iskios.audit.decoding import LONGEST_INSTRUCTION, Bytes, Decoded, Kind, Mask, Positions, decode
from iskios.audit.tables import Patch

# No sequence that a rule matches is longer, so a patch cannot matter from further away.
REACH = 512
# call 1f; int3; 1: is a jump that fills the return predictor. Nothing ever returns to it.
RSB_FILLER = bytes.fromhex("e801000000 cc")
# The sources of the ways in that are no branches.
_SYMBOL, _TABLE = -1, -2


@dataclass(frozen=True, eq=False)
class View:
    """The code as linked, or with some patches applied, of which no two overlap."""

    code: bytes
    # The Kind of each byte.
    kinds: bytes
    patches: Sequence[Patch]
    unsettled: frozenset[int]
    decoded: Decoded

    def spans(self) -> list[tuple[int, int]]:
        """What the rules must look at: in a patched view, only the code near a patch."""
        spans: list[tuple[int, int]] = []
        for patch in self.patches:
            start = max(patch.site - REACH, 0)
            if spans and start <= spans[-1][1]:
                start, _ = spans.pop()
            spans.append((start, patch.end + REACH))
        return spans or [(0, len(self.code))]

    @cached_property
    def _notable(self) -> Positions:
        kinds = np.frombuffer(self.kinds, dtype=np.uint8)
        found = [a + np.flatnonzero(kinds[a:b] > Kind.OTHER.value) for a, b in self.spans()]
        return np.concatenate(found)

    def find(self, *kinds: Kind) -> Positions:
        return self._notable[np.isin(self.kinds_at(self._notable), kinds)]

    def kinds_at(self, positions: Positions) -> Bytes:
        return np.frombuffer(self.kinds, dtype=np.uint8).take(positions, mode="clip")

    def holds(self, positions: Positions, code: bytes) -> Mask:
        """Whether an instruction starts at each position, with these bytes."""
        last = len(self.code) - len(code)
        if last < 0:
            return np.zeros(len(positions), dtype=np.bool_)
        windows = sliding_window_view(np.frombuffer(self.code, dtype=np.uint8), len(code))
        same = (windows[positions.clip(0, last)] == np.frombuffer(code, dtype=np.uint8)).all(axis=1)
        is_start = self.kinds_at(positions) != Kind.INSIDE
        result: Mask = same & is_start & (positions >= 0) & (positions <= last)
        return result

    def kind_at(self, position: int) -> int:
        return self.kinds[position] if 0 <= position < len(self.kinds) else Kind.INSIDE

    def instruction_at(self, position: int) -> Instruction:
        code = self.code[position : position + LONGEST_INSTRUCTION]
        return Decoder(64, code, ip=position).decode()

    def instruction_around(self, position: int) -> Instruction | None:
        for start in range(position, position - LONGEST_INSTRUCTION, -1):
            if self.kind_at(start) != Kind.INSIDE:
                instruction = self.instruction_at(start)
                return instruction if instruction.next_ip > position else None
        return None

    def after_nops(self, position: int) -> int:
        while self.kind_at(position) == Kind.OTHER:
            instruction = self.instruction_at(position)
            if instruction.mnemonic != Mnemonic.NOP:
                break
            position = instruction.next_ip
        return position

    def number_at(self, position: int) -> int:
        return int.from_bytes(self.code[position : position + 4], "little", signed=True)

    def is_patched_at(self, position: int) -> bool:
        index = bisect_right(self.patches, position, key=lambda patch: patch.site)
        return index > 0 and position < self.patches[index - 1].end


class Program:
    def __init__(self, binary: Binary) -> None:
        self.binary = binary
        self.fixups = tables.fixups(binary)
        self.warnings = tables.warnings(binary)
        patches = [p for p in (*tables.alternatives(binary), *tables.jump_labels(binary)) if p.code]
        self.certain_calls = {patch.site for patch in patches if patch.is_certain_call}

        self.linked = _linked_view(binary)
        self.views = [self.linked, *(_patched_view(self.linked, r) for r in _rounds(patches))]
        self.views_by_site: dict[int, list[View]] = {}
        for view in self.views:
            for patch in view.patches:
                self.views_by_site.setdefault(patch.site, [self.linked]).append(view)

        # A symbol that other code can name is a way in, from nowhere in particular.
        entries = [s.position for s in binary.symbols if s.is_function or s.is_global]
        # The cases of jump tables.
        self.labels = sorted(set(binary.pointers.values()).difference(entries))
        others = [_SYMBOL] * len(entries) + [_TABLE] * len(self.labels)
        sources = _joined([*self.fixups, *others], "sources", self.views)
        targets = _joined([*self.fixups.values(), *entries, *self.labels], "targets", self.views)
        order = np.argsort(targets, kind="stable")
        self._sources, self._targets = sources[order], targets[order]

    @property
    def branches(self) -> tuple[Positions, Positions]:
        """The sources and the targets of the direct branches and the fixups."""
        is_branch = self._sources >= 0
        return self._sources[is_branch], self._targets[is_branch]

    @cached_property
    def _changeable(self) -> list[int]:
        patched = (range(patch.site, patch.end) for view in self.views for patch in view.patches)
        return sorted(chain(self.fixups, *patched))

    def is_fixed(self, start: int, end: int) -> bool:
        """Whether no patch changes this code, and no fixup leads out of it."""
        return bisect_left(self._changeable, start) == bisect_left(self._changeable, end)

    def address_at(self, view: View, position: int) -> int | None:
        """Where a 32-bit absolute address in the code points."""
        if self.binary.base is None:
            return self.binary.addresses.get(position)
        return view.number_at(position) % 2**64 - self.binary.base

    def way_into(self, start: int, last: int) -> str | None:
        """Describes a way from outside to the code after `start`, up to and including `last`."""
        first, end = self._targets.searchsorted((start, last), side="right")
        for index, source in enumerate(self._sources[first:end].tolist(), start=first):
            if source == _TABLE:
                return "a jump table"
            if source < 0:
                return f"the symbol {self.binary.name_of(int(self._targets[index]))}"
            if not start <= source < last:
                return f"a branch from {self.binary.name_of(source)}"
        return None

    def have_ways_in(self, starts: Positions, lasts: Positions) -> Mask:
        """The same question for many stretches of code."""
        indices = self._targets.searchsorted(starts, side="right")
        ends = self._targets.searchsorted(lasts, side="right")
        found = np.zeros(len(starts), dtype=np.bool_)
        while (pending := (indices < ends) & ~found).any():
            sources = self._sources.take(indices, mode="clip")
            found |= pending & ((sources < starts) | (sources >= lasts))
            indices += 1
        return found

    def find(self, *kinds: Kind, but: Positions | None = None) -> Iterator[tuple[View, int]]:
        """The instructions of these kinds, less those of the linked code that are settled."""
        for view in self.views:
            found = view.find(*kinds)
            if view is self.linked and but is not None:
                found = found[~np.isin(found, but)]
            for position in found.tolist():
                yield view, position


def _joined(first: list[int], field: str, views: list[View]) -> Positions:
    arrays = [getattr(view.decoded, field) for view in views]
    return np.concatenate([np.array(first, dtype=np.int64), *arrays])


def _linked_view(binary: Binary) -> View:
    """Starts afresh at each symbol, so that data among the code misleads the decoder briefly."""
    spans: list[tuple[int, int]] = []
    for name, start, end in binary.sections:
        # Replacements run only at their sites.
        if name != REPLACEMENTS:
            inside = {s.position for s in binary.symbols if start < s.position < end}
            spans += pairwise([start, *sorted(inside), end])
    decoded = decode(binary.code, spans)
    kinds = _with_kinds(bytearray(len(binary.code)), decoded)
    return View(binary.code, kinds, (), binary.unsettled, decoded)


def _patched_view(linked: View, patches: list[Patch]) -> View:
    code, kinds, unsettled = bytearray(linked.code), bytearray(linked.kinds), set(linked.unsettled)
    for patch in patches:
        code[patch.site : patch.end] = patch.code
        kinds[patch.site : patch.end] = bytes(len(patch.code))
        unsettled.difference_update(range(patch.site, patch.end))
        moved = enumerate(patch.origin, start=patch.site)
        unsettled.update(position for position, origin in moved if origin in linked.unsettled)
    patched = bytes(code)
    decoded = decode(patched, [(patch.site, patch.end) for patch in patches])
    return View(patched, _with_kinds(kinds, decoded), patches, frozenset(unsettled), decoded)


def _with_kinds(kinds: bytearray, decoded: Decoded) -> bytes:
    np.frombuffer(kinds, dtype=np.uint8)[decoded.starts] = decoded.kinds
    return bytes(kinds)


def _rounds(patches: list[Patch]) -> list[list[Patch]]:
    """Deals the patches out to as few views as possible."""
    rounds: list[list[Patch]] = []
    for patch in sorted(patches, key=lambda patch: patch.site):
        free = next((chosen for chosen in rounds if chosen[-1].end <= patch.site), None)
        if free is None:
            rounds.append([patch])
        else:
            free.append(patch)
    return rounds
