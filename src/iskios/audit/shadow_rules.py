"""The rules `calls` and `r10`: a return address lies only in %r10 or on the shadow stack.

Calls and the few other writes allowed destroy %r10. It must be reloaded before its next use, and
each reload must read a slot that the function has filled on every path.
"""

from weakref import WeakKeyDictionary

import numpy as np
from iced_x86 import Instruction

from iskios.audit.decoding import Kind
from iskios.audit.flow import Flow
from iskios.audit.policy import Policy
from iskios.audit.program import REACH, RSB_FILLER, Program, View
from iskios.audit.routine_calls import CALL_SIZE, PASS_AND_CALL, PASS_SIZE
from iskios.audit.survey import Survey
from iskios.audit.verdicts import Passed, Site, Verdicts

_KEEP_R10 = bytes([Kind.INSIDE, Kind.OTHER, Kind.STORE_R10])
# Both rules need the survey, and it takes seconds. A program is audited by one policy only.
_SURVEYS: WeakKeyDictionary[Program, Survey] = WeakKeyDictionary()


def _prepare(program: Program, policy: Policy) -> tuple[Survey, Flow]:
    if program not in _SURVEYS:
        _SURVEYS[program] = Survey(program, policy)
    survey = _SURVEYS[program]
    return survey, Flow(program, policy.never_return, survey.lasting_saves)


def calls(program: Program, policy: Policy) -> Verdicts:
    survey, flow = _prepare(program, policy)
    yield Passed(survey.routine_calls.tolist())
    for view in program.views:
        found = view.find(Kind.CALL, Kind.INDIRECT_CALL)
        if view is program.linked:
            found = found[~np.isin(found, survey.routine_calls)]
        leas = found - PASS_SIZE
        is_settled = survey.clean[found] & view.holds(leas, PASS_AND_CALL)
        is_settled &= ~program.have_ways_in(leas, found)
        # A shared save passes %r11 instead, and has been judged whole.
        is_shared = np.isin(found, survey.shared_calls)
        is_settled |= is_shared & survey.clean[found]
        yield Passed(found[is_settled].tolist())

        for call, ends_save in zip(
            found[~is_settled].tolist(), is_shared[~is_settled].tolist(), strict=True
        ):
            if not view.code.startswith(RSB_FILLER, call):
                instruction = view.instruction_at(call)
                end = instruction.next_ip
                problem = None if ends_save else _why_not_passed(program, view, call, end)
                if not problem and not survey.clean[call]:
                    problem = _why_not_reloaded(program, flow, view, instruction)
                yield Site(view, call, problem)
    yield from survey.faults


def _why_not_passed(program: Program, view: View, call: int, end: int) -> str | None:
    lea = view.kinds.rfind(Kind.PASS_R10, max(call - REACH, 0), call)
    if lea < 0 or view.kinds[lea + 1 : call].strip(_KEEP_R10):
        return "the call passes no return address in %r10"
    passed = lea + PASS_SIZE + view.number_at(lea + 3)
    if passed != end and not (
        passed > end and view.kind_at(passed) and view.after_nops(end) >= passed
    ):
        return f"the call passes {program.binary.name_of(passed)} as its return address"
    if way := program.way_into(lea, call):
        return f"{way} lands between the return address and its call"
    return None


def _why_not_reloaded(program: Program, flow: Flow, view: View, call: Instruction) -> str | None:
    if view.kind_at(call.next_ip) == Kind.LOAD_R10 or not flow.call_can_return(view, call):
        return None
    use = flow.use_of_r10(view, call.next_ip)
    if use is None:
        return None
    return f"%r10 is not reloaded between the call and its use at {program.binary.name_of(use)}"


def r10(program: Program, policy: Policy) -> Verdicts:
    survey, flow = _prepare(program, policy)
    leas, loads = survey.routine_calls - PASS_SIZE, survey.routine_calls + CALL_SIZE
    yield Passed(leas.tolist() + loads.tolist())

    for view, position in program.find(Kind.WRITE_R10, Kind.LOAD_HIDDEN):
        problem = "the instruction overwrites the return address in %r10"
        is_allowed = position in survey.in_routines or position in survey.in_hidden_reloads
        yield Site(view, position, None if is_allowed else problem)
    yield from survey.loads

    # Entry code clears %r10, and an alternative may leave out the call that an LEA is meant for.
    for view, position in program.find(Kind.PASS_R10, Kind.CLEAR_R10, but=leas):
        why = None
        if not view.code.startswith(PASS_AND_CALL, position) and not survey.clean[position]:
            use = flow.use_of_r10(view, view.instruction_at(position).next_ip)
            if use is not None:
                why = f"this value is used as a return address at {program.binary.name_of(use)}"
        yield Site(view, position, why)
