"""Recognises the sequence that puts %r10 on the shadow stack."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from iskios.audit.decoding import STORE_R10, Kind
from iskios.audit.key_rules import WRPKRU, guard_pattern
from iskios.audit.policy import Rights
from iskios.audit.program import REACH, View

# A shadow any nearer would lie on the stack itself.
_SMALLEST_STACK = 16384
_STORE_RBP = bytes.fromhex("4889ac24")
_COMPARE_R10, _COMPARE_RBP = bytes.fromhex("4c399424"), bytes.fromhex("4839ac24")
_READ_PKRU = bytes.fromhex("31c9 0f01ee")  # xor %ecx, %ecx; rdpkru
_POP_TO_PUSH = bytes.maketrans(b"\x58\x59\x5a", b"\x50\x51\x52")

# The guards fix the values, so it matters little how %eax gets them: by XOR or by MOV to %ax.
_SET_EAX = rb"(?:\x35....|\x83\xf0.|\x66\xb8..)"
_CLEAR_ECX = rb"\x31\xc9"


@lru_cache
def _write_pattern(rights: Rights) -> re.Pattern[bytes]:
    parts = [
        _READ_PKRU + _SET_EAX + WRPKRU + guard_pattern(rights.write_shadow),
        re.escape(STORE_R10) + b"(?P<r10>....)",
        b"(?:%b(?P<rbp>....))?" % re.escape(_STORE_RBP),
        b"(?:%b%b|%b%b)" % (_CLEAR_ECX, _SET_EAX, _SET_EAX, _CLEAR_ECX),
        WRPKRU + guard_pattern(rights.kernel),
        rb"(?P<pops>\x5a?\x59?\x58?)",
    ]
    return re.compile(b"".join(parts), flags=re.DOTALL)


class Save(NamedTuple):
    start: int
    end: int
    keeps_rbp: bool


def shadow_offset(view: View) -> int | None:
    """The distance from which most code reloads %r10."""
    distances = Counter(view.number_at(load + 4) for load in view.find(Kind.LOAD_R10).tolist())
    return next((d for d, _ in distances.most_common() if d >= _SMALLEST_STACK), None)


def last_before(view: View, position: int, offset: int, rights: Rights) -> Save | None:
    """The nearest save before a position, if it is whole and writes the shadow of (%rsp)."""
    write = view.code.rfind(_READ_PKRU, max(position - REACH, 0), position)
    match = _write_pattern(rights).match(view.code, write, position) if write >= 0 else None
    if not match:
        return None
    for opening in _openings(match[0], offset, rights):
        start = write - len(opening)
        if view.code.endswith(opening, 0, write) and view.kind_at(start):
            return Save(start, match.end(), match["rbp"] is not None)
    return None


def slot(offset: int, index: int) -> bytes:
    return (offset + 8 * index).to_bytes(4, "little")


@lru_cache
def _openings(write: bytes, offset: int, rights: Rights) -> tuple[bytes, ...]:
    """What has to precede this write: its pushes, with or without a jump over it all."""
    match = _write_pattern(rights).fullmatch(write)
    assert match
    pushes = match["pops"][::-1].translate(_POP_TO_PUSH)
    # The pushes have moved %rsp.
    r10, rbp = slot(offset, len(pushes)), slot(offset, len(pushes) + 1)
    if match["r10"] != r10 or match["rbp"] not in (None, rbp):
        return ()
    skip = _COMPARE_R10 + slot(offset, 0)
    if match["rbp"]:
        skip += b"\x75\x0a" + _COMPARE_RBP + slot(offset, 1)
    return skip + bytes([0x74, len(pushes + write)]) + pushes, pushes
