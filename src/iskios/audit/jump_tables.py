"""Finds where a function's indirect jumps can land: wherever read-only data points into it."""

from bisect import bisect_left
from itertools import count, takewhile
from typing import NamedTuple

from iced_x86 import Mnemonic, OpKind, Register

from iskios.audit.decoding import Kind, writes
from iskios.audit.planes import WORD
from iskios.audit.program import Program

# Room for a reload and the check of the target, between a table's load and its jump.
_LOOK_BACK = 8


class Cases(NamedTuple):
    every: list[int]
    # For each jump whose table is plain to see.
    by_jump: dict[int, set[int]]


def cases(program: Program, region: range) -> Cases:
    labels, pointers = program.labels, program.binary.pointers
    every = labels[bisect_left(labels, region.start + 1) : bisect_left(labels, region.stop)]
    if not every:
        return Cases([], {})
    kinds = program.linked.kinds
    tables = {at: _table_of(program, at) for at in region if kinds[at] == Kind.INDIRECT_JUMP}
    starts = set(tables.values())

    def read(table: int) -> set[int]:
        def belongs(place: int) -> bool:
            # A case that cannot happen may point to the function's end.
            is_near = region.start <= pointers.get(place, -1) <= region.stop
            return is_near and (place == table or place not in starts)

        return {pointers[place] for place in takewhile(belongs, count(table, WORD))} & set(every)

    found = {table: read(table) for table in starts if table is not None}
    return Cases(every, {at: found[t] for at, t in tables.items() if t is not None and found[t]})


def _table_of(program: Program, jump: int) -> int | None:
    """The table in `jmp *table(,%index,8)`, or in such a load of the jump's register."""
    view = program.linked
    load = view.instruction_at(jump)
    if load.op0_kind == OpKind.REGISTER:
        register = load.op0_register
        for _ in range(_LOOK_BACK):
            if (before := view.instruction_around(load.ip - 1)) is None:
                return None
            load = before
            if writes(load, register):
                break
        if load.mnemonic != Mnemonic.MOV or load.op0_register != register:
            return None
    is_indexed = load.memory_base == Register.NONE and load.memory_index_scale == WORD
    if not is_indexed or program.way_into(load.ip, jump):
        return None
    return program.address_at(view, load.next_ip - 4)
