"""The rules `calls` and `r10`: a return address lies only in %r10 or on the shadow stack.

Calls and the few other writes allowed destroy %r10. It must be reloaded before its next use, and
each reload must read a slot that the code just before it has filled.
"""

from functools import lru_cache

from iced_x86 import Decoder, Instruction, Mnemonic, Register

from iskios.audit import routine_calls, saves
from iskios.audit.decoding import Kind, writes
from iskios.audit.flow import RSB_FILLER, Flow
from iskios.audit.policy import Policy
from iskios.audit.program import REACH, Program, View
from iskios.audit.routine_calls import CALL_SIZE, PASS_AND_CALL, PASS_SIZE
from iskios.audit.verdicts import Passed, Site, Verdicts

_LOAD_SIZE = 8
_LOAD_RBP = bytes.fromhex("488bac24")
# mov %rsp, (%r11); mov %r11, %rsp, and pop %rsp: a visit to the IRQ stack.
_TO_IRQ_STACK, _FROM_IRQ_STACK = bytes.fromhex("498923 4c89dc"), b"\x5c"
_KEEP_R10 = bytes([Kind.INSIDE, Kind.OTHER, Kind.STORE_R10])


def calls(program: Program, policy: Policy) -> Verdicts:
    routine = routine_calls.find(program, policy)
    yield Passed(routine.tolist())

    flow = Flow(program, policy.never_return)
    for view, call in program.find(Kind.CALL, Kind.INDIRECT_CALL, but=routine):
        if not view.code.startswith(RSB_FILLER, call):
            instruction = view.instruction_at(call)
            problem = _why_not_passed(program, view, call, instruction.next_ip)
            yield Site(view, call, problem or _why_not_reloaded(program, flow, view, instruction))

    for view, load in program.find(Kind.LOAD_R10, but=routine + CALL_SIZE):
        is_reload = view.number_at(load + 4) == policy.shadow_offset
        if is_reload and (why := _why_not_saved(program, view, load, policy)):
            yield Site(view, load, why)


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


def _why_not_saved(program: Program, view: View, load: int, policy: Policy) -> str | None:
    offset = view.number_at(load + 4)
    save = saves.last_before(view, load, offset, policy.rights)
    if save is None:
        return "%r10 is reloaded, but no intact save to that slot comes before"
    if way := program.way_into(save.start, load):
        return f"{way} gets to the reload without the save"
    if _moves_stack(view.code[save.end : load]):
        return "%rsp changes between the save and the reload"
    reload_rbp = _LOAD_RBP + saves.slot(offset, 1)
    if save.keeps_rbp and not view.code.startswith(reload_rbp, load + _LOAD_SIZE):
        return "%rbp is saved with %r10, but not reloaded"
    return None


@lru_cache(maxsize=4096)
def _moves_stack(code: bytes) -> bool:
    before, found, rest = code.partition(_TO_IRQ_STACK)
    if found and rest.endswith(_FROM_IRQ_STACK):
        return _moves_stack(before) or _moves_stack(rest.removesuffix(_FROM_IRQ_STACK))
    return any(i.mnemonic != Mnemonic.CALL and writes(i, Register.RSP) for i in Decoder(64, code))


def r10(program: Program, policy: Policy) -> Verdicts:
    routine = routine_calls.find(program, policy)
    leas, loads = routine - PASS_SIZE, routine + CALL_SIZE
    yield Passed(leas.tolist() + loads.tolist())

    for view, position in program.find(Kind.WRITE_R10):
        yield Site(view, position, "the instruction overwrites the return address in %r10")
    for view, position in program.find(Kind.LOAD_R10, but=loads):
        is_reload = view.number_at(position + 4) == policy.shadow_offset
        problem = None if is_reload else "%r10 is loaded from elsewhere than the shadow of (%rsp)"
        yield Site(view, position, problem)

    # Entry code clears %r10, and an alternative may leave out the call that an LEA is meant for.
    flow = Flow(program, policy.never_return)
    for view, position in program.find(Kind.PASS_R10, Kind.CLEAR_R10, but=leas):
        problem = None
        if not view.code.startswith(PASS_AND_CALL, position):
            use = flow.use_of_r10(view, view.instruction_at(position).next_ip)
            if use is not None:
                problem = f"this value is used as a return address at {program.binary.name_of(use)}"
        yield Site(view, position, problem)
