"""Cuts the code into functions, and groups those that jump into each other's middle."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from iskios.audit.decoding import Kind
from iskios.audit.program import RSB_FILLER, Program

_FUNCTION_ALIGNMENT = 16


class Regions:
    def __init__(self, program: Program) -> None:
        self._program = program
        binary = program.binary
        self.functions = {s.position for s in binary.symbols if s.is_function}
        # The places that other code may enter with any stack.
        self.entries = self.functions | {s.position for s in binary.symbols if s.is_global}
        for view in program.views:
            sources, targets = view.decoded.sources, view.decoded.targets
            is_call = (view.kinds_at(sources) == Kind.CALL) & (targets >= 0)
            is_call[is_call] = ~view.holds(sources[is_call], RSB_FILLER)
            self.entries.update(targets[is_call & (targets < len(binary.code))].tolist())
        self._ends = {s.position: s.position + s.size for s in binary.symbols if s.size}
        edges = {edge for section in binary.sections for edge in (section.start, section.end)}
        self._bounds = sorted(self.entries | edges | {0, len(binary.code)})

    def around(self, position: int) -> range:
        index = bisect_right(self._bounds, position)
        is_inside = 0 < index < len(self._bounds)
        return range(self._bounds[index - 1], self._bounds[index]) if is_inside else range(0)

    def is_end_of_function(self, position: int) -> bool:
        return self._ends.get(self.around(position).start) == position

    def may_start_nameless_function(self, position: int) -> bool:
        """The linker keeps the code of an overridden weak function, but not its symbol."""
        end = self._ends.get(self.around(position).start)
        address = position + (self._program.binary.base or 0)
        return end is not None and position >= end and address % _FUNCTION_ALIGNMENT == 0

    def groups(self, positions: Iterable[int]) -> Iterator[list[range]]:
        """The groups that hold these positions. Direct branches enter a group only at entries."""
        neighbours, seen = self._neighbours(), {range(0)}
        for first in map(self.around, positions):
            if first in seen:
                continue
            seen.add(first)
            group = [first]
            for region in group:
                found = neighbours.get(region, set()) - seen
                seen |= found
                group += sorted(found, key=lambda other: other.start)
            yield group

    def _neighbours(self) -> dict[range, set[range]]:
        sources, targets = self._program.branches
        bounds = np.array(self._bounds)
        crosses = bounds.searchsorted(sources, "right") != bounds.searchsorted(targets, "right")
        crosses &= ~np.isin(targets, list(self.entries))
        neighbours = defaultdict(set)
        for pair in zip(sources[crosses].tolist(), targets[crosses].tolist(), strict=True):
            one, other = map(self.around, pair)
            neighbours[one].add(other)
            neighbours[other].add(one)
        return neighbours
