"""Follows control flow, to find where the value in %r10 is taken for a return address."""

from bisect import bisect_right
from collections.abc import Container

from iced_x86 import Code, FlowControl, Instruction, Mnemonic

from iskios.audit.decoding import Kind
from iskios.audit.program import REACH, RSB_FILLER, Program, View

IRET_FRAME = 40
CALLS = (Kind.CALL, Kind.INDIRECT_CALL)
OVERWRITES = (Kind.PASS_R10, Kind.LOAD_R10, Kind.LOAD_HIDDEN, Kind.CLEAR_R10, Kind.WRITE_R10)
# An indirect jump may be a tail call, and IRET resumes code that expects its %r10.
_LEAVES = (Kind.JUMP_TO_R10, Kind.INDIRECT_JUMP, Kind.RET)
_ENDS = (FlowControl.EXCEPTION, FlowControl.INTERRUPT)


class Flow:
    def __init__(
        self, program: Program, never_return: frozenset[str], lasting_saves: Container[int] = ()
    ) -> None:
        self._program, self._lasting_saves = program, lasting_saves
        self._functions = [s.position for s in program.binary.symbols if s.is_function]
        self._returning = {
            position: name not in never_return for position, name in program.binary.imports.items()
        }

    def use_of_r10(self, view: View, start: int) -> int | None:
        """A place that returns through, or hands on, the value that %r10 has at `start`."""
        return self._search(view, start, through_calls=False)

    def call_can_return(self, view: View, call: Instruction) -> bool:
        # Believing a reload spares a search of everything that the callee calls.
        if not call.is_call_near or view.kind_at(call.next_ip) == Kind.LOAD_R10:
            return True
        return self.can_return(call.near_branch_target)

    def can_return(self, function: int) -> bool:
        if function not in self._returning:
            # The safe answer for a function that the search meets again.
            self._returning[function] = True
            if not self._is_meant_to_return(function):
                way_out = self._search(self._program.linked, function, through_calls=True)
                self._returning[function] = way_out is not None
        return self._returning[function]

    def _is_meant_to_return(self, function: int) -> bool:
        # A static call can get any target while the kernel runs.
        if self._program.binary.symbol_at(function)[0].startswith("__SCT__"):
            return True
        # Code that saves once has its reloads far from its calls. They are believed all the same.
        index = bisect_right(self._functions, function)
        if not 0 < index < len(self._functions):
            return False
        kinds = self._program.linked.kinds[function : self._functions[index]]
        return (Kind.LOAD_R10 in kinds or Kind.LOAD_HIDDEN in kinds) and Kind.JUMP_TO_R10 in kinds

    def _search(self, view: View, start: int, *, through_calls: bool) -> int | None:
        pending, seen = [(view, start)], set()
        while pending:
            view, position = pending.pop()
            # Each site is patched or not, whatever became of the others.
            for choice in self._program.views_by_site.get(position, [view]):
                if (choice, position) in seen:
                    continue
                seen.add((choice, position))
                following = self._step(choice, position, through_calls)
                if following is None:
                    return position
                pending += [(choice, place) for place in following]
        return None

    def _step(self, view: View, position: int, through_calls: bool) -> list[int] | None:
        """Where the search goes on, or None if it has found what it looks for."""
        kind = view.kind_at(position)
        if kind == Kind.INSIDE:
            return None if self._returning.get(position, True) else []
        if not through_calls and position in self._lasting_saves:
            return None
        instruction = view.instruction_at(position)
        if is_iret_to_next(self._program, view, instruction):
            return [instruction.next_ip]
        if instruction.is_jmp_far_indirect or instruction.mnemonic == Mnemonic.RETF:
            # A change of code segment, at boot or reboot, is no way to a caller.
            return []
        if kind in _LEAVES or instruction.flow_control == FlowControl.RETURN:
            return None
        if view.code.startswith(RSB_FILLER, position):
            return [instruction.near_branch_target]
        if kind in CALLS:
            goes_on = through_calls and self.call_can_return(view, instruction)
            return [instruction.next_ip] if goes_on else []
        if not through_calls and kind == Kind.STORE_R10:
            # The value comes back at each reload. Where none follows, it may come back anywhere.
            reloaded = self._after_reloads(view, position)
            return [instruction.next_ip, *reloaded] if reloaded else None
        if not through_calls and kind in OVERWRITES:
            return []
        return self._successors(instruction)

    def _after_reloads(self, view: View, store: int) -> list[int]:
        kinds, _, _ = view.kinds[store + 1 : store + REACH].partition(bytes([Kind.STORE_R10]))
        loads = [at for at, kind in enumerate(kinds, start=store + 1) if kind == Kind.LOAD_R10]
        # A later function that saves through a shared routine has reloads and no store.
        function = bisect_right(self._functions, store)
        own = [at for at in loads if bisect_right(self._functions, at) == function]
        return [view.instruction_at(load).next_ip for load in own or loads]

    def _successors(self, instruction: Instruction) -> list[int]:
        flow, position = instruction.flow_control, instruction.ip
        following = [self._program.fixups[position]] if position in self._program.fixups else []
        if flow in (FlowControl.UNCONDITIONAL_BRANCH, FlowControl.CONDITIONAL_BRANCH):
            following.append(instruction.near_branch_target)
        stops = flow == FlowControl.UNCONDITIONAL_BRANCH or flow in _ENDS
        if not stops or position in self._program.warnings:
            following.append(instruction.next_ip)
        return following


def is_iret_to_next(program: Program, view: View, iret: Instruction) -> bool:
    """push $1f; iretq; 1: is how sync_core() serialises the CPU."""
    push = iret.ip - 5
    return (
        iret.code == Code.IRETQ
        and view.kind_at(push) == Kind.OTHER
        and view.instruction_at(push).code == Code.PUSHQ_IMM32
        and program.address_at(view, push + 1) == iret.next_ip
        and program.is_fixed(push, iret.next_ip)
        and not program.way_into(push, iret.ip)
    )
