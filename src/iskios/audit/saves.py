"""Recognises the sequence that puts %r10 on the shadow stack."""

import re
from functools import lru_cache
from typing import NamedTuple

from iskios.audit.decoding import STORE_R10
from iskios.audit.key_rules import WRPKRU, guard_pattern
from iskios.audit.policy import Rights
from iskios.audit.program import REACH, View

COMPARE_R10, _COMPARE_RBP = bytes.fromhex("4c399424"), bytes.fromhex("4839ac24")
_STORE_RBP = bytes.fromhex("4889ac24")
_READ_PKRU = bytes.fromhex("31c9 0f01ee")  # xor %ecx, %ecx; rdpkru
_POP_TO_PUSH = bytes.maketrans(b"\x58\x59\x5a", b"\x50\x51\x52")

# The guards fix the values, so it matters little how %eax gets them: by XOR or by MOV to %ax.
_SET_EAX = rb"(?:\x35....|\x83\xf0.|\x66\xb8..)"
_CLEAR_ECX = rb"\x31\xc9"


def with_shadow_open(stores: bytes, rights: Rights) -> bytes:
    """A pattern for these stores, between the opening of the shadow and its shutting."""
    parts = [
        _READ_PKRU + _SET_EAX + WRPKRU + guard_pattern(rights.write_shadow),
        stores,
        b"(?:%b%b|%b%b)" % (_CLEAR_ECX, _SET_EAX, _SET_EAX, _CLEAR_ECX),
        WRPKRU + guard_pattern(rights.kernel),
    ]
    return b"".join(parts)


@lru_cache
def _write_pattern(rights: Rights) -> re.Pattern[bytes]:
    stores = b"%b(?P<r10>....)(?:%b(?P<rbp>....))?" % (re.escape(STORE_R10), re.escape(_STORE_RBP))
    pops = rb"(?P<pops>\x5a?\x59?\x58?)"
    return re.compile(with_shadow_open(stores, rights) + pops, flags=re.DOTALL)


class Save(NamedTuple):
    start: int
    end: int
    # From %rsp, as it is at the start, to the slot.
    distance: int
    keeps_rbp: bool = False
    is_shared: bool = False
    is_hidden: bool = False


def last_before(view: View, position: int, offset: int, rights: Rights) -> Save | None:
    """The nearest save before a position, if it is whole and writes the shadow of (%rsp)."""
    save = _last_opened(view, position, position, rights)
    return save if save and save.distance == offset else None


def around(view: View, store: int, rights: Rights) -> Save | None:
    """The whole save to which a store belongs."""
    save = _last_opened(view, store, store + REACH, rights)
    return save if save and store < save.end else None


def _last_opened(view: View, position: int, limit: int, rights: Rights) -> Save | None:
    write = view.code.rfind(_READ_PKRU, max(position - REACH, 0), position)
    match = _write_pattern(rights).match(view.code, write, limit) if write >= 0 else None
    if not match:
        return None
    distance, openings = _openings(match[0], rights)
    for opening in openings:
        start = write - len(opening)
        if view.code.endswith(opening, 0, write) and view.kind_at(start):
            return Save(start, match.end(), distance, match["rbp"] is not None)
    return None


def slot(offset: int, index: int) -> bytes:
    return ((offset + 8 * index) % 2**32).to_bytes(4, "little")


@lru_cache(maxsize=4096)
def _openings(write: bytes, rights: Rights) -> tuple[int, tuple[bytes, ...]]:
    """A write's distance, and what has to precede it: its pushes, and maybe a jump over it all."""
    match = _write_pattern(rights).fullmatch(write)
    assert match
    pushes = match["pops"][::-1].translate(_POP_TO_PUSH)
    # The pushes have moved %rsp.
    distance = int.from_bytes(match["r10"], "little", signed=True) - 8 * len(pushes)
    if match["rbp"] not in (None, slot(distance, len(pushes) + 1)):
        return distance, ()
    skip = COMPARE_R10 + slot(distance, 0)
    if match["rbp"]:
        skip += b"\x75\x0a" + _COMPARE_RBP + slot(distance, 1)
    return distance, (skip + bytes([0x74, len(pushes + write)]) + pushes, pushes)
