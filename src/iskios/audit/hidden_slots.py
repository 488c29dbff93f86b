"""Recognises the saves to a hidden shadow stack, which lies as far from %rsp as %dr3 says."""

from iskios.audit.decoding import LOAD_HIDDEN, Kind
from iskios.audit.planes import Slot
from iskios.audit.program import View
from iskios.audit.saves import Save

# mov %dr3, %r11; mov %r10, (%rsp,%r11); xor %r11d, %r11d
_SAVE = bytes.fromhex("410f21db 4e89141c 4531db")
# mov %dr3, %r10, which comes just before the reload
LOAD_OFFSET = bytes.fromhex("410f21da")
_PLANE = -1


def saves(view: View) -> list[Save]:
    found, position = [], -1
    while (position := view.code.find(_SAVE, position + 1)) >= 0:
        if view.kind_at(position):
            found.append(Save(position, position + len(_SAVE), 0, is_hidden=True))
    return found


def reloads(view: View) -> list[int]:
    """The second instruction of each whole reload."""
    loads = view.find(Kind.LOAD_HIDDEN)
    found: list[int] = loads[
        view.holds(loads - len(LOAD_OFFSET), LOAD_OFFSET + LOAD_HIDDEN)
    ].tolist()
    return found


def slot(depth: int | None) -> Slot | None:
    """That of the word at %rsp, if the word is the function's own."""
    return None if depth is None or depth < 0 else Slot(_PLANE, depth)
