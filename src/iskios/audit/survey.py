"""Judges the saves and reloads of a file, for the rules `calls` and `r10`.

The cheapest proof that works is taken: the usual form of a call, in bulk; a save to the shadow of
(%rsp) just before the reload; or a walk of every path through the function.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from iced_x86 import Decoder, Mnemonic, Register

from iskios.audit import hidden_slots, planes, routine_calls, saves, shared_saves
from iskios.audit.decoding import Kind, writes
from iskios.audit.flow import Flow
from iskios.audit.frames import FROM_IRQ_STACK, TO_IRQ_STACK, Frame
from iskios.audit.planes import MOST_PLANES, Shadow
from iskios.audit.policy import Policy
from iskios.audit.program import REACH, Program, View
from iskios.audit.regions import Regions
from iskios.audit.routine_calls import CALL_SIZE
from iskios.audit.saves import Save
from iskios.audit.verdicts import Site
from iskios.audit.walk import Walk

_LOAD_SIZE = 8
_LOAD_RBP = bytes.fromhex("488bac24")
_NOT_SAVED = "%r10 is reloaded, but no intact save to that slot comes before"
_STRAY_BRANCH = "the branch to the routine is not the end of an intact save"
_RBP_LEFT = "%rbp is saved with %r10, but not reloaded"
_ELSEWHERE = "%r10 is loaded from elsewhere than the shadow of its frame"


def shadow_of(program: Program, policy: Policy) -> Shadow | None:
    """The layout that a file shows."""
    view, routines = program.linked, shared_saves.routines(program.binary)
    # A kernel holds the routines of every plane, but a module names only a few.
    held = [routine.plane + 1 for routine in routines if program.binary.base is not None]
    count = policy.planes or min(max(held, default=MOST_PLANES), MOST_PLANES)
    reloads = [view.number_at(load + 4) for load in view.find(Kind.LOAD_R10).tolist()]
    return planes.infer(reloads, {routine.plane for routine in routines}, count)


class Survey:
    def __init__(self, program: Program, policy: Policy) -> None:
        self.routine_calls = routine_calls.find(program, policy)
        # Broken saves and routines, and reloads that lack their save.
        self.faults: list[Site] = []
        # The loads of %r10 but those of `routine_calls`. One that is no reload has a problem.
        self.loads: list[Site] = []
        # The saves whose value may come back far away.
        self.lasting_saves: set[int] = set()
        # The branches to routines, which are judged with their saves, and the routines' own bytes.
        self.shared_calls: list[int] = []
        self.in_routines: set[int] = set()
        self.in_hidden_reloads: set[int] = set()
        # Marks the functions in which a walk has found no use of a destroyed %r10.
        self.clean = np.zeros(len(program.linked.code), dtype=np.bool_)

        loads = list(program.find(Kind.LOAD_R10, but=self.routine_calls + CALL_SIZE))
        if (shadow := policy.shadow) is None:
            self.loads = [Site(view, load, _ELSEWHERE) for view, load in loads]
            return
        found = sorted(self._unusual_saves(program, policy, shadow))
        # These are the shared saves of the per-call form.
        shared = [save for save in found if save.distance == shadow.offset]
        sites = [
            Site(v, at, _why_not_just_saved(program, v, at, policy, shared)) for v, at in loads
        ]
        self.loads = [site for site in sites if not site.problem]
        doubts = [site for site in sites if site.problem]
        hidden_saves, hidden_loads = _hidden(program, policy)
        places = [*(site.position for site in doubts), *hidden_loads]
        if policy.saves_on_entry:
            # A function that never returns has a save and no reload.
            places += program.linked.find(Kind.STORE_R10).tolist()
        if not places and not found:
            return

        frames = self._walk(program, policy, shadow, [*found, *hidden_saves], places)
        for load in hidden_loads:
            self._judge_hidden_load(program, load, frames.get(load, Frame(None)))
        for site in doubts:
            self._judge_load(site, frames.get(site.position, Frame(None)), shadow)
        self.lasting_saves.update(save.start for save in found)
        for save in (save for save in found if save.distance != shadow.offset):
            depth = frames.get(save.start, Frame(None)).depth
            why = shadow.why_no_slot(save.distance, depth)
            if not why and save.keeps_rbp:
                why = shadow.why_no_room_for_rbp(save.distance, depth)
            if why:
                self.faults.append(Site(program.linked, save.start, f"%r10 is saved, but {why}"))

    def _unusual_saves(self, program: Program, policy: Policy, shadow: Shadow) -> Iterator[Save]:
        """The intact saves that are shared, or go elsewhere than the shadow of (%rsp)."""
        routines = shared_saves.routines(program.binary)
        for routine in routines:
            if routine.position not in program.binary.imports:
                problem = shared_saves.why_broken(program, routine, shadow, policy)
                self.in_routines.update(shared_saves.extent(program, routine, policy))
                if problem:
                    self.faults.append(Site(program.linked, routine.position, problem))

        found = list(shared_saves.callers(program, routines, shadow))
        self.shared_calls = [call for _, call, _ in found]
        stores = program.linked.find(Kind.STORE_R10)
        is_usual = np.zeros(len(stores), dtype=np.bool_)
        is_usual[stores.searchsorted(self.routine_calls) - 1] = True
        for store in stores[~is_usual].tolist():
            save = saves.around(program.linked, store, policy.rights)
            if save and save.distance != shadow.offset and store not in self.in_routines:
                found.append((program.linked, store, save))

        for view, position, save in found:
            problem = _why_not_intact(program, save) if save else _STRAY_BRANCH
            if problem:
                self.faults.append(Site(view, position, problem))
            elif save:
                yield save

    def _walk(
        self, program: Program, policy: Policy, shadow: Shadow, found: list[Save], loads: list[int]
    ) -> dict[int, Frame]:
        """Walks the functions that hold these saves and loads."""
        regions = Regions(program)
        groups = list(regions.groups([*loads, *(save.start for save in found)]))
        is_walked = np.zeros_like(self.clean)
        for group in groups:
            for region in group:
                is_walked[region.start : region.stop] = True

        intact = {save.start: save for save in found}
        stores = program.linked.find(Kind.STORE_R10)
        for store in stores[is_walked[stores]].tolist():
            save = saves.around(program.linked, store, policy.rights)
            if save and not _why_not_intact(program, save):
                intact[save.start] = save

        flow = Flow(program, policy.never_return)
        walk = Walk(program, regions, flow, shadow, intact, saves_on_entry=policy.saves_on_entry)
        for group in groups:
            is_clean = walk.follow(group)
            for region in group:
                self.clean[region.start : region.stop] = is_clean
        # Entry code has no frame, and may save a %r10 that it never returns through.
        known = (at for at, frame in walk.frames.items() if frame.depth is not None)
        self.lasting_saves.update(at for at in known if at in intact)
        return walk.frames

    def _judge_hidden_load(self, program: Program, load: int, frame: Frame) -> None:
        start = load - len(hidden_slots.LOAD_OFFSET)
        self.in_hidden_reloads |= {start, load}
        if program.way_into(start, load) or hidden_slots.slot(frame.depth) not in frame.slots:
            self.faults.append(Site(program.linked, load, f"{_NOT_SAVED} on every path"))

    def _judge_load(self, site: Site, frame: Frame, shadow: Shadow) -> None:
        view, load, problem = site
        distance = view.number_at(load + 4)
        why = shadow.why_no_slot(distance, frame.depth)
        if why and distance != shadow.offset:
            self.loads.append(Site(view, load, f"{_ELSEWHERE}: {why}"))
            return
        self.loads.append(Site(view, load, None))
        slot = shadow.slot(distance, frame.depth)
        if slot and slot._replace(keeps_rbp=True) in frame.slots:
            if not _reloads_rbp(view, load):
                self.faults.append(Site(view, load, _RBP_LEFT))
        elif slot not in frame.slots:
            if problem == _NOT_SAVED:
                rest = f", and {why}" if why else " on every path, or %rsp has left the slot"
                problem = _NOT_SAVED + rest
            self.faults.append(Site(view, load, problem))


def _hidden(program: Program, policy: Policy) -> tuple[list[Save], list[int]]:
    """The intact saves to the hidden shadow and the reloads from it, where it is allowed."""
    if not policy.has_hidden_shadow:
        return [], []
    found = hidden_slots.saves(program.linked)
    intact = [save for save in found if not _why_not_intact(program, save)]
    return intact, hidden_slots.reloads(program.linked)


def _why_not_intact(program: Program, save: Save) -> str | None:
    if not program.is_fixed(save.start, save.end):
        return "a patch or a fixup can change the save"
    if way := program.way_into(save.start, save.end - 1):
        return f"{way} lands inside the save"
    return None


def _why_not_just_saved(
    program: Program, view: View, load: int, policy: Policy, shared: list[Save]
) -> str | None:
    """Needs no knowledge of the frame, so it serves assembly and frames of any size."""
    offset = view.number_at(load + 4)
    if not policy.shadow or offset != policy.shadow.offset:
        return _NOT_SAVED
    index = bisect_left(shared, load, key=lambda save: save.start)
    near = [save for save in shared[max(index - 1, 0) : index] if load - save.start < REACH]
    inline = saves.last_before(view, load, offset, policy.rights)
    save = max(filter(None, [*near, inline]), default=None)
    if save is None:
        return _NOT_SAVED
    if way := program.way_into(save.start, load):
        return f"{way} gets to the reload without the save"
    if _moves_stack(view.code[save.end : load]):
        return "%rsp changes between the save and the reload"
    return _RBP_LEFT if save.keeps_rbp and not _reloads_rbp(view, load) else None


def _reloads_rbp(view: View, load: int) -> bool:
    reload_rbp = _LOAD_RBP + saves.slot(view.number_at(load + 4), 1)
    return view.code.startswith(reload_rbp, load + _LOAD_SIZE)


@lru_cache(maxsize=4096)
def _moves_stack(code: bytes) -> bool:
    before, found, rest = code.partition(TO_IRQ_STACK)
    if found and rest.endswith(FROM_IRQ_STACK):
        return _moves_stack(before) or _moves_stack(rest.removesuffix(FROM_IRQ_STACK))
    return any(i.mnemonic != Mnemonic.CALL and writes(i, Register.RSP) for i in Decoder(64, code))
