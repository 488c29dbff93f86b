"""The rule `pads`: no function pointer or return address tells where the code around it lies.

Nothing in a binary says which functions are assembly, which has no pads. So a function that starts
with a pad must have all of them, and nearly every function must start with one.
"""

import re
from bisect import bisect_right
from collections import Counter

from iskios.audit.decoding import Kind
from iskios.audit.frames import FROM_IRQ_STACK, TO_IRQ_STACK, link_save_start, mended_pop_end
from iskios.audit.policy import Policy
from iskios.audit.program import RSB_FILLER, Program, View
from iskios.audit.routine_calls import PASS_SIZE
from iskios.audit.verdicts import Passed, Site, Verdicts

_MOST_TRAPS = 99
_LEAST_PADDED_SHARE = 0.9
# From so many pads on, chance does not keep a length below half of its share.
_ENOUGH_TO_COUNT = 20_000
_PAD = re.compile(rb"\xeb(.)(\xcc*)", re.DOTALL)
# The tracer's call or its NOP, maybe with the return address for it.
_TRACER = re.compile(rb"(?:\x4c\x8d\x1d\x05\0\0\0)?(?:\xe8....|\x0f\x1f\x44\0\0)", re.DOTALL)
_LONGEST_STATEMENT = 64


def _length(view: View, position: int) -> int | None:
    """How many traps the pad at this position has."""
    match = _PAD.match(view.code, position)
    if not match or not view.kind_at(position):
        return None
    traps = match[1][0]
    return traps if traps <= min(len(match[2]), _MOST_TRAPS) else None


def _entry_pad(view: View, function: int) -> int | None:
    tracer = _TRACER.match(view.code, function)
    return _length(view, tracer.end() if tracer else function)


def _statement(view: View, ends: set[int], call: int, policy: Policy) -> tuple[int, int]:
    """The call's bounds, or those of the inline assembly that makes it on the IRQ stack."""
    start = view.code.rfind(TO_IRQ_STACK, max(call - _LONGEST_STATEMENT, 0), call)
    if start >= 0 and view.kind_at(start) and ends.isdisjoint(range(start + 1, call + 1)):
        for position in range(call, start + _LONGEST_STATEMENT):
            if view.kind_at(position) and view.code.startswith(FROM_IRQ_STACK, position):
                mended = policy.shadow and mended_pop_end(view.code, position, policy.shadow.offset)
                if mended and (earlier := link_save_start(view.code, start)):
                    return earlier, mended
                return start, position + len(FROM_IRQ_STACK)
    return call, view.after_nops(view.instruction_at(call).next_ip)


def _why_bare(view: View, ends: set[int], call: int, policy: Policy) -> str | None:
    start, end = _statement(view, ends, call, policy)
    if view.kind_at(start - PASS_SIZE) == Kind.PASS_R10:
        start -= PASS_SIZE
    if start not in ends:
        return "the call has no pad before it"
    # A call that never returns has traps, and no jump over them.
    if _length(view, end) is None and not view.code.startswith(b"\xcc\xcc", end):
        return "the call has no pad after it"
    return None


def pads(program: Program, policy: Policy) -> Verdicts:
    view = program.linked
    found = {at: _length(view, at) for at in view.decoded.sources.tolist() if view.code[at] == 0xEB}
    lengths = {at: length for at, length in found.items() if length is not None}
    ends = {at + 2 + length for at, length in lengths.items()}

    sizes = {
        symbol.position: symbol.size
        for symbol in program.binary.symbols
        if symbol.is_function and symbol.size and not symbol.name.startswith("__SCT__")
    }
    padded = sorted(start for start in sizes if _entry_pad(view, start) is not None)
    yield Passed(padded)
    if len(padded) < _LEAST_PADDED_SHARE * len(sizes):
        for start in sizes.keys() - padded:
            yield Site(view, start, "the function does not start with a pad, and too few do")

    for call in view.find(Kind.CALL, Kind.INDIRECT_CALL).tolist():
        index = bisect_right(padded, call) - 1
        if index < 0 or call >= padded[index] + sizes[padded[index]]:
            continue
        tracer = _TRACER.match(view.code, padded[index])
        if (tracer and call < tracer.end()) or view.code.startswith(RSB_FILLER, call):
            continue
        yield Site(view, call, _why_bare(view, ends, call, policy))

    if len(lengths) >= _ENOUGH_TO_COUNT:
        counts = Counter(lengths.values())
        rarest = min(range(_MOST_TRAPS + 1), key=counts.__getitem__)
        if counts[rarest] < len(lengths) / (_MOST_TRAPS + 1) / 2:
            why = f"only {counts[rarest]} of {len(lengths)} pads have {rarest} traps"
            yield Site(view, min(lengths), f"the lengths are not spread evenly: {why}")
