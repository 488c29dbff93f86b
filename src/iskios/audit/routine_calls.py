"""Settles in bulk the calls that have the usual form, which are nine in ten.

    <save>; lea 1f(%rip), %r10; call f; 1: mov SHADOW(%rsp), %r10

A kernel holds a handful of distinct saves. Those of a sample are examined, and the others compared
with them. This only ever passes a call; the rest are looked at one by one.
"""

import numpy as np

from iskios.audit import saves
from iskios.audit.decoding import LOAD_R10, Kind, Positions
from iskios.audit.policy import Policy
from iskios.audit.program import Program

PASS_SIZE, CALL_SIZE = 7, 5
PASS_AND_CALL = bytes.fromhex("4c8d1505000000 e8")
_SAMPLES = 1000


def find(program: Program, policy: Policy) -> Positions:
    view = program.linked
    calls = view.find(Kind.CALL)
    settled = [calls[:0]]
    if policy.shadow is None:
        return settled[0]
    offset = policy.shadow.offset
    calls = calls[
        view.holds(calls - PASS_SIZE, PASS_AND_CALL)
        & view.holds(calls + CALL_SIZE, LOAD_R10 + saves.slot(offset, 0))
        & ~program.have_ways_in(calls - PASS_SIZE, calls)
    ]
    sample = calls[:: len(calls) // _SAMPLES + 1].tolist()
    examined = filter(
        None, (saves.last_before(view, call, offset, policy.rights) for call in sample)
    )
    for code in {view.code[save.start : save.end] for save in examined if not save.keeps_rbp}:
        alike = calls[view.holds(calls - PASS_SIZE - len(code), code)]
        starts = alike - PASS_SIZE - len(code)
        settled.append(alike[~program.have_ways_in(starts, alike + CALL_SIZE)])
    return np.concatenate(settled)
