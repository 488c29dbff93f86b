"""Recognises the saves that leave the write to a routine, and checks the routines.

   cmp %r10, SLOT(%rsp); je 1f    # optional
   lea 1f(%rip), %r11; call __pkk_save_<plane>_<word>
1:
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from iskios.audit import saves
from iskios.audit.binary import Binary
from iskios.audit.decoding import STORE_R10
from iskios.audit.planes import Shadow
from iskios.audit.policy import Policy
from iskios.audit.program import Program, View
from iskios.audit.routine_calls import CALL_SIZE
from iskios.audit.saves import Save

_NAME = re.compile(r"__pkk_save_([0-9]{1,3})_([0-9]{1,3})")
_BEFORE_TARGET = bytes.fromhex("4c8d1d05000000 e8")
_SIZE = len(_BEFORE_TARGET) - 1 + CALL_SIZE
_PUSHES = bytes.fromhex("50 51 52")
_POPS_AND_MOVE = bytes.fromhex("5a 59 58 4d89da")  # The last is mov %r11, %r10.
_CHECK_R10 = bytes.fromhex("490fbae23f 7202 0f0b")
_RETURN = bytes.fromhex("488d642408 41ffe2")


class Routine(NamedTuple):
    position: int
    plane: int
    word: int


def routines(binary: Binary) -> list[Routine]:
    """Those that the file holds or imports."""
    names = [*((s.position, s.name) for s in binary.symbols), *binary.imports.items()]
    matches = ((position, _NAME.fullmatch(name)) for position, name in names)
    return [Routine(position, int(m[1]), int(m[2])) for position, m in matches if m]


def _match(program: Program, routine: Routine, policy: Policy) -> re.Match[bytes] | None:
    write = saves.with_shadow_open(re.escape(STORE_R10) + b"(....)", policy.rights)
    # Unlike %r10, %r11 can hold any value when a hijacked branch gets here.
    check = b"(?:%b)%b" % (re.escape(_CHECK_R10), b"" if "branches" in policy.rules else b"?")
    pattern = re.escape(_PUSHES) + write + re.escape(_POPS_AND_MOVE) + check + re.escape(_RETURN)
    return re.compile(pattern, flags=re.DOTALL).match(program.linked.code, routine.position)


def extent(program: Program, routine: Routine, policy: Policy) -> range:
    """Empty unless the file holds the routine, in its usual form."""
    match = _match(program, routine, policy)
    return range(*match.span()) if match else range(0)


def why_broken(program: Program, routine: Routine, shadow: Shadow, policy: Policy) -> str | None:
    """A module goes by the name alone, so the bytes must do what the name says."""
    match = _match(program, routine, policy)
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
