"""Cuts all views of the code into basic blocks, and links them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from iced_x86 import Mnemonic

from iskios.audit import tables
from iskios.audit.binary import REPLACEMENTS
from iskios.audit.decoding import Kind
from iskios.audit.effects import UNDECODABLE, Effect, Effects, Way
from iskios.audit.flow import is_iret_to_next
from iskios.audit.layout_rule import freed_addresses
from iskios.audit.operands import REGISTERS
from iskios.audit.policy import Policy
from iskios.audit.program import Program, View
from iskios.audit.tables import Patch
from iskios.audit.verdicts import Site

# ja into the low byte of the limit that the cmp before it holds.
_TO_TRAP = b"\x77\xfa"
_STRAIGHT = (Way.NEXT, Way.NOP)
_GOING_ON = (*_STRAIGHT, Way.BRANCH, Way.CALL)
_FROM_NOWHERE = -1


@dataclass(eq=False, slots=True)
class Block:
    """Only its first instruction can have a fixup. A cmp and its ja count as one instruction."""

    view: View
    positions: list[int]
    effects: list[Effect]
    end: int
    successors: list["Block"] = field(default_factory=list)
    # Where a direct call at its end leads.
    callees: tuple["Block", ...] = ()
    fixups: tuple["Block", ...] = ()
    # The registers that may have changed on the way to a fixup.
    lost_in_fault: frozenset[str] = frozenset()
    # Whether control may go on in code that is not seen here, such as the caller's.
    leaves: bool = False


class Graph:
    def __init__(self, program: Program, policy: Policy) -> None:
        self.program = program
        binary, freed = program.binary, freed_addresses(program.binary.marks)
        self._freed = range(freed.start - (binary.base or 0), freed.stop - (binary.base or 0))
        self._section_ends = {section.end for section in binary.sections}
        self._patches: dict[int, list[tuple[View, Patch]]] = defaultdict(list)
        for view in program.views:
            for patch in view.patches:
                for position in range(patch.site, patch.end):
                    self._patches[position].append((view, patch))
        # The ways into the middle of an instruction, or out of the code.
        self.strays: list[Site] = []

        effects = Effects(binary, policy)
        listings = {view: _listing(view, effects) for view in program.views}
        named = {s.position for s in binary.symbols if s.is_function or s.is_global}
        cases = set(filter(self._is_in_place, program.labels))
        # The kernel takes the address of _einittext, which may happen to lie on a feature test.
        taken = {position for position in self._taken(listings) if not self.is_freed(position)}
        leaders = {*named, *cases, *taken, *program.branches[1].tolist(), *program.fixups}
        leaders.update(self._section_ends, program.views_by_site)
        leaders.update(patch.end for view in program.views for patch in view.patches)

        self.blocks = [b for view in listings for b in _cut(view, listings[view], leaders)]
        self._by_start = {(block.view, block.positions[0]): block for block in self.blocks}
        self._fixup_registers = tables.fixup_registers(binary)
        for block in self.blocks:
            self._link(block)
        # Where code that is not seen here may enter.
        self.entries = [block for block in self.blocks if block.positions[0] in taken]
        for position in sorted({*filter(self._is_in_place, named), *cases}):
            blocks, is_whole = self._landing(position, program.linked, _FROM_NOWHERE)
            self.entries += blocks
            if not is_whole:
                problem = "a symbol or a jump table points into the middle of this instruction"
                self.strays.append(Site(program.linked, position, problem))

    def is_freed(self, position: int) -> bool:
        return position in self._freed

    def is_padding(self, block: Block) -> bool:
        is_fixed = block.positions[0] not in self._patches
        return is_fixed and all(effect.way is Way.NOP for effect in block.effects)

    def _is_in_place(self, position: int) -> bool:
        section = self.program.binary.section_at(position)
        return section is not None and section.name != REPLACEMENTS

    def _taken(self, listings: dict[View, list[Effect]]) -> Iterator[int]:
        """The positions that an indirect jump can learn of, other than from a jump table."""
        binary, linked = self.program.binary, self.program.linked
        in_code = {effect.takes for listing in listings.values() for effect in listing}
        for position in {*in_code, *binary.addresses.values(), *binary.variable_targets}:
            if position is not None and 0 <= position < len(binary.code):
                before = linked.instruction_around(position - 1)
                if not (before and is_iret_to_next(self.program, linked, before)):
                    yield position

    def _link(self, block: Block) -> None:
        program, view = self.program, block.view
        first, last, effect = block.positions[0], block.positions[-1], block.effects[-1]
        if first in program.fixups:
            block.fixups = tuple(self._follow(block, first, program.fixups[first], "its fixup"))
            faulting = block.effects[0]
            lost = [REGISTERS[number] for number in self._fixup_registers[first]]
            block.lost_in_fault = faulting.clobbers.union(lost)

        if effect.target in program.binary.imports:
            block.leaves = effect.way is not Way.CALL
        elif effect.target is not None:
            blocks = self._follow(block, last, effect.target, "the branch")
            if effect.way is Way.CALL:
                block.callees = tuple(blocks)
            else:
                block.successors += blocks

        goes_on = effect.way in _GOING_ON or (effect.way is Way.TRAP and last in program.warnings)
        if effect.way is Way.LEAVE:
            is_iret = effect.mnemonic == Mnemonic.IRETQ
            goes_on = is_iret and is_iret_to_next(program, view, view.instruction_at(last))
            block.leaves = not goes_on
        if goes_on and block.end not in self._section_ends:
            block.successors += self._follow(block, last, block.end, "the way on")
        elif goes_on and effect.way is not Way.CALL:
            block.leaves = True
            if program.binary.base is not None:
                block.successors += self._landing(block.end, view, last)[0]

    def _follow(self, block: Block, source: int, target: int, what: str) -> list[Block]:
        blocks, is_whole = self._landing(target, block.view, source)
        if not is_whole:
            block.leaves = True
            self.strays.append(Site(block.view, source, f"{what} does not land on an instruction"))
        return blocks

    def _landing(self, target: int, view: View, source: int) -> tuple[list[Block], bool]:
        """The blocks that may be at `target`, and whether each view that matters has one."""
        views = [self.program.linked]
        # Each site is patched or not, whatever became of the others, but never by halves.
        for other, patch in self._patches.get(target, ()):
            if not patch.site <= source < patch.end:
                views.append(other)
            elif other is view:
                views[0] = view
        blocks = [block for each in views if (block := self._by_start.get((each, target)))]
        return blocks, len(blocks) == len(views)


def _listing(view: View, effects: Effects) -> list[Effect]:
    starts, ends, kinds = (array.tolist() for array in view.decoded[:3])
    invalid = Kind.INVALID.value
    return [
        UNDECODABLE if kind == invalid else effects.at(view, start, end)
        for start, end, kind in zip(starts, ends, kinds, strict=True)
    ]


def _cut(view: View, listing: list[Effect], leaders: set[int]) -> Iterator[Block]:
    block, done = None, 0
    starts, ends = view.decoded.starts.tolist(), view.decoded.ends.tolist()
    for start, end, effect in zip(starts, ends, listing, strict=True):
        if start < done:
            continue
        if effect.checks and effect.mnemonic == Mnemonic.CMP:
            is_followed = view.code.startswith(_TO_TRAP, end) and view.kind_at(end) == Kind.OTHER
            if is_followed and end not in leaders:
                end += len(_TO_TRAP)
            else:
                effect = replace(effect, checks=None)

        # Only the first INT3 of a row can be fallen into.
        is_filler = effect.way is Way.INT3 and block is not None and start not in leaders
        if is_filler and block and block.effects[-1].way not in (*_GOING_ON, Way.TRAP):
            continue
        if block and start == done and start not in leaders and block.effects[-1].way in _STRAIGHT:
            block.positions.append(start)
            block.effects.append(effect)
            block.end = end
        else:
            block = Block(view, [start], [effect], end)
            yield block
        done = end
