"""Recognises the saves that leave the write to a routine, and checks the routines.

   cmp %r10, SLOT(%rsp); je 1f    # optional
   mov %r10, %r11; lea 1f(%rip), %r10; call __pkk_save_<plane>_<word>
1:
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from iskios.audit import saves
from iskios.audit.binary import Binary
from iskios.audit.planes import Shadow
from iskios.audit.policy import Rights
from iskios.audit.program import Program, View
from iskios.audit.routine_calls import CALL_SIZE, PASS_AND_CALL
from iskios.audit.saves import Save

_NAME = re.compile(r"__pkk_save_([0-9]{1,3})_([0-9]{1,3})")
_BEFORE_TARGET = bytes.fromhex("4d89d3") + PASS_AND_CALL
_SIZE = len(_BEFORE_TARGET) - 1 + CALL_SIZE
_PUSHES, _STORE_R11 = bytes.fromhex("50 51 52"), bytes.fromhex("4c899c24")
_POPS_AND_RETURN = bytes.fromhex("5a 59 58 488d642408 41ffe2")


class Routine(NamedTuple):
    position: int
    plane: int
    word: int


def routines(binary: Binary) -> list[Routine]:
    """Those that the file holds or imports."""
    names = [*((s.position, s.name) for s in binary.symbols), *binary.imports.items()]
    matches = ((position, _NAME.fullmatch(name)) for position, name in names)
    return [Routine(position, int(m[1]), int(m[2])) for position, m in matches if m]


def why_broken(program: Program, routine: Routine, shadow: Shadow, rights: Rights) -> str | None:
    """A module goes by the name alone, so the bytes must do what the name says."""
    write = saves.with_shadow_open(re.escape(_STORE_R11) + b"(....)", rights)
    pattern = re.compile(re.escape(_PUSHES) + write + re.escape(_POPS_AND_RETURN), flags=re.DOTALL)
    match = pattern.match(program.linked.code, routine.position)
    if not match or not program.is_fixed(*match.span()):
        return "the routine is not an intact write to the shadow"
    # The call and the three pushes have moved %rsp.
    if match[1] != saves.slot(shadow.distance(routine.plane, routine.word), 4):
        return "the routine writes another slot than its name says"
    if routine.plane >= shadow.planes:
        return "the routine's slot lies in no plane"
    if way := program.way_into(routine.position, match.end() - 1):
        return f"{way} lands inside the routine"
    return None


def callers(
    program: Program, known: list[Routine], shadow: Shadow
) -> Iterator[tuple[View, int, Save | None]]:
    """Each direct branch to a routine, and the save that it ends."""
    distances = {r.position: shadow.distance(r.plane, r.word) for r in known}
    for view in program.views if known else []:
        sources, targets = view.decoded.sources, view.decoded.targets
        chosen = np.isin(targets, list(distances))
        for source, target in zip(sources[chosen].tolist(), targets[chosen].tolist(), strict=True):
            yield view, source, _ending_with(view, source, distances[target])


def _ending_with(view: View, call: int, distance: int) -> Save | None:
    start, end = call + CALL_SIZE - _SIZE, call + CALL_SIZE
    if not view.kind_at(start) or not view.code.startswith(_BEFORE_TARGET, start):
        return None
    skip = saves.COMPARE_R10 + saves.slot(distance, 0) + bytes([0x74, _SIZE])
    if view.code.endswith(skip, 0, start) and view.kind_at(start - len(skip)):
        start -= len(skip)
    return Save(start, end, distance, is_shared=True)
