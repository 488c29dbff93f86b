"""Follows every path through a function, to learn its frame at each save and reload."""

import re
from collections import defaultdict

from iced_x86 import Decoder, FlowControl, Instruction, Mnemonic, Register

from iskios.audit import hidden_slots, jump_tables
from iskios.audit.decoding import Kind
from iskios.audit.flow import CALLS, IRET_FRAME, OVERWRITES, Flow, is_iret_to_next
from iskios.audit.frames import FROM_IRQ_STACK, TO_IRQ_STACK, Frame, mended_pop_end
from iskios.audit.planes import WORD, Shadow, Slot
from iskios.audit.program import RSB_FILLER, Program, View
from iskios.audit.regions import Regions
from iskios.audit.saves import Save

_UNKNOWN = Frame(None)
_RSP = frozenset({Register.RSP, Register.ESP, Register.SP, Register.SPL})
_JUMPS = (FlowControl.UNCONDITIONAL_BRANCH, FlowControl.CONDITIONAL_BRANCH)
_INT3S = re.compile(b"\xcc+")


class Walk:
    def __init__(
        self,
        program: Program,
        regions: Regions,
        flow: Flow,
        shadow: Shadow,
        saves: dict[int, Save],
        *,
        saves_on_entry: bool = False,
    ) -> None:
        self._saves_on_entry = saves_on_entry
        self._program, self._regions, self._flow = program, regions, flow
        self._shadow, self._saves = shadow, saves
        # The frame at each save and reload.
        self.frames: dict[int, Frame] = {}

        self._decoders = {view: Decoder(64, view.code) for view in program.views}
        self._patched: dict[int, list[View]] = defaultdict(list)
        for view in program.views[1:]:
            for start in view.decoded.starts.tolist():
                self._patched[start].append(view)
        # Where paths may meet or part. The frame is kept only at these places.
        self._joins = {*program.branches[1].tolist(), *program.labels, *regions.entries}
        self._joins.update(self._patched, (p.end for view in program.views for p in view.patches))
        self._joins.update(section.end for section in program.binary.sections)
        self._notable = {*self._joins, *saves, *program.fixups}
        self._covered = bytearray(len(program.linked.code))

        self._known: dict[tuple[View, int], Frame] = {}
        self._pending: list[tuple[View, int]] = []
        # The frame behind each trap, and behind each call that never returns.
        self._dead_ends: dict[int, Frame] = {}
        self._cases: dict[range, jump_tables.Cases] = {}
        self._jumped_to: set[int] = set()
        self._have_tail_jumps: set[range] = set()
        self._is_clean = True

    def follow(self, group: list[range]) -> bool:
        """Walks a group of regions. True if no path in it uses a destroyed %r10."""
        self._known, self._dead_ends, self._is_clean = {}, {}, True
        self._cases = {region: jump_tables.cases(self._program, region) for region in group}
        for region in group:
            if region.start in self._regions.entries:
                is_function = region.start in self._regions.functions
                self._start(region.start, Frame(0) if is_function else _UNKNOWN)
        for region, cases in self._cases.items():
            for case in sorted(set(cases.every).difference(*cases.by_jump.values())):
                if case not in self._jumped_to:
                    # So what looked like a tail call was none.
                    self._start(case, Frame(0) if region in self._have_tail_jumps else _UNKNOWN)
        # Code outside any function, such as a feature test, may yet be reached from one.
        for region in sorted(group, key=lambda r: r.start not in self._regions.functions):
            self._follow_the_rest(region)
        return self._is_clean

    def _follow_the_rest(self, region: range) -> None:
        """Code that nothing leads to. The compiler may not know that a callee never returns."""
        view, position = self._program.linked, region.start
        while (gap := self._covered.find(0, position, region.stop)) >= 0:
            position = self._after_padding(gap)
            if position < region.stop and not self._covered[position]:
                if self._regions.may_start_nameless_function(position):
                    self._start(position, Frame(0))
                elif view.kind_at(position):
                    self._start(position, self._dead_ends.get(gap, _UNKNOWN))
                position += 1

    def _after_padding(self, position: int) -> int:
        """Alignment may follow the pad of a call that never returns."""
        position = self._after_nops(position)
        traps = _INT3S.match(self._program.linked.code, position)
        return self._after_nops(traps.end()) if traps else position

    def _after_nops(self, position: int) -> int:
        view, sites = self._program.linked, self._program.views_by_site
        while view.kind_at(position) == Kind.OTHER and position not in sites:
            instruction = view.instruction_at(position)
            if instruction.mnemonic != Mnemonic.NOP:
                break
            position = instruction.next_ip
        return position

    def _start(self, position: int, frame: Frame) -> None:
        self._merge(self._views_at(position), position, frame)
        while self._pending:
            place = self._pending.pop()
            self._run(*place, self._known[place])

    def _views_at(self, position: int) -> list[View]:
        return [self._program.linked, *self._patched.get(position, ())]

    def _merge(self, views: list[View], position: int, frame: Frame) -> None:
        for view in views:
            old = self._known.get((view, position))
            new = frame if old is None else old.meet(frame)
            if new != old and view.kind_at(position):
                self._known[view, position] = new
                self._pending.append((view, position))

    def _go(self, position: int, frame: Frame, falling_in: View | None = None) -> None:
        views = self._views_at(position)
        if position in self._regions.entries or not any(v.kind_at(position) for v in views):
            self._use_r10(frame)
            return
        # Each site is patched or not, whatever became of the others, but never by halves.
        if falling_in and position not in self._program.views_by_site:
            views = [falling_in if falling_in in views else views[0]]
        self._merge(views, position, frame)

    def _use_r10(self, frame: Frame) -> None:
        if frame.is_destroyed:
            self._is_clean = False

    def _run(self, view: View, start: int, frame: Frame) -> None:
        """Goes straight on, as far as the next join."""
        decoder, kinds, notable = self._decoders[view], view.kinds, self._notable
        decode, other, plain = decoder.decode, Kind.OTHER.value, FlowControl.NEXT
        position = decoder.position = decoder.ip = start
        while True:
            instruction = decode()
            if (
                position in notable
                or kinds[position] != other
                or instruction.flow_control != plain
                or instruction.is_stack_instruction
                or instruction.op0_register in _RSP
                or instruction.op1_register in _RSP
            ):
                if position != start and position in self._joins:
                    self._go(position, frame, view)
                    break
                position, following = self._step(view, instruction, frame)
                if following is None:
                    break
                frame = following
                decoder.position = decoder.ip = position
            else:
                position = instruction.next_ip
        self._covered[start:position] = b"\1" * (position - start)

    def _step(self, view: View, instruction: Instruction, frame: Frame) -> tuple[int, Frame | None]:
        """Where the instruction or its sequence ends, and the frame there if the path goes on."""
        position, end = instruction.ip, instruction.next_ip
        kind = view.kind_at(position)
        if save := self._saves.get(position):
            return save.end, self._save(save, frame)
        if position in self._program.fixups:
            self._go(self._program.fixups[position], frame)

        if kind == Kind.OTHER and instruction.flow_control != FlowControl.NEXT:
            return end, self._branch(view, instruction, frame)
        if kind in CALLS:
            return end, self._call(view, instruction, frame)
        if kind in (Kind.LOAD_R10, Kind.LOAD_HIDDEN):
            self._note(position, frame)
            return end, frame.with_r10(is_destroyed=False)
        if kind == Kind.STORE_R10:
            # It is part of no intact save, and might overwrite one.
            self._use_r10(frame)
            return end, frame._replace(slots=frozenset())
        if kind in OVERWRITES:
            frame = frame.with_r10(is_destroyed=True)
        elif kind != Kind.OTHER:
            if kind != Kind.INDIRECT_JUMP or not self._jump_to_cases(position, frame):
                self._use_r10(frame)
            return end, None

        if kind == Kind.PASS_R10:
            return end, frame
        if view.code.startswith(TO_IRQ_STACK, position) and end not in self._notable:
            return position + len(TO_IRQ_STACK), frame.on_irq_stack()
        if frame.left_at is not None:
            back = mended_pop_end(view.code, position, self._shadow.offset)
            if back and not any(inside in self._notable for inside in range(position, back)):
                return back, frame.after(FROM_IRQ_STACK)
        return end, frame.after(view.code[position:end])

    def _note(self, position: int, frame: Frame) -> None:
        self.frames[position] = self.frames.get(position, frame).meet(frame)

    def _save(self, save: Save, frame: Frame) -> Frame:
        self._note(save.start, frame)
        self._use_r10(frame)
        slot = self._shadow.slot(save.distance, frame.depth)
        if save.is_hidden:
            slot = hidden_slots.slot(frame.depth)
        if not slot or frame.is_destroyed:
            slots: frozenset[Slot] = frozenset()
        elif save.keeps_rbp:
            # It overwrites two words, and the upper one has to be the frame's too.
            slots = frozenset([slot._replace(keeps_rbp=True)] if slot.depth else [])
        else:
            slots = frozenset(other for other in frame.slots if not other.keeps_rbp) | {slot}
        return Frame(frame.depth, slots, frame.is_destroyed or save.is_shared, frame.left_at)

    def _call(self, view: View, call: Instruction, frame: Frame) -> Frame | None:
        if view.code.startswith(RSB_FILLER, call.ip):
            self._go(call.near_branch_target, frame.grown(WORD))
            return None
        frame = frame.with_r10(is_destroyed=True)
        # A reload right after it says nothing here: it may belong to other paths.
        if not call.is_call_near or self._flow.can_return(call.near_branch_target):
            return frame
        self._dead_ends[call.next_ip] = frame
        return None

    def _branch(self, view: View, instruction: Instruction, frame: Frame) -> Frame | None:
        flow = instruction.flow_control
        if instruction.near_branch_target or flow in _JUMPS:
            self._go(instruction.near_branch_target, frame)
            return None if flow == FlowControl.UNCONDITIONAL_BRANCH else frame
        if flow == FlowControl.RETURN:
            if is_iret_to_next(self._program, view, instruction):
                return frame.grown(-IRET_FRAME)
            self._use_r10(frame)
            return None
        if flow == FlowControl.INTERRUPT:
            # A handler may resume the code, but a row of INT3 is padding.
            return None if view.code.startswith(b"\xcc", instruction.next_ip) else frame
        if flow == FlowControl.EXCEPTION and instruction.ip not in self._program.warnings:
            self._dead_ends[instruction.next_ip] = frame
            return None
        return frame.after(view.code[instruction.ip : instruction.next_ip])

    def _jump_to_cases(self, jump: int, frame: Frame) -> bool:
        """Whether the cases take the frame on as it is, so that %r10 need hold nothing yet."""
        region = self._regions.around(jump)
        cases = self._cases.get(region)
        if cases is None:
            return False
        if jump not in cases.by_jump and frame.depth == 0:
            self._have_tail_jumps.add(region)
            return False
        targets = cases.by_jump.get(jump, cases.every)
        is_handed_on = self._saves_on_entry and bool(targets) and frame.depth is not None
        for case in targets:
            self._jumped_to.add(case)
            can_happen = not self._regions.is_end_of_function(case)
            self._go(case, frame if is_handed_on and can_happen else Frame(frame.depth))
        return is_handed_on
