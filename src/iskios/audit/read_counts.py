"""Counts reads and range checks, to show what each level of optimisation removes."""

from collections.abc import Iterable

from iced_x86 import InstructionInfoFactory, Mnemonic, OpAccess, RegisterExt

from iskios.audit.blocks import Block, Graph
from iskios.audit.effects import Effect
from iskios.audit.operands import NAMES
from iskios.audit.results import ReadCounts
from iskios.audit.sums import GS, alone

_AROUND_CHECKS = (Mnemonic.LEA, Mnemonic.PUSH, Mnemonic.POP)
_INFO = InstructionInfoFactory()


def count(graph: Graph) -> ReadCounts:
    needing_check = needing_none = checks = with_lea = saving_flags = fixed = 0
    for block in graph.blocks:
        if graph.is_freed(block.positions[0]):
            continue
        for index, effect in enumerate(block.effects):
            if effect.memory.reads or effect.memory.problem:
                needing_check += 1
            elif effect.memory.has_safe_read:
                needing_none += 1
                fixed += effect.memory.has_fixed_read
            elif effect.checks:
                checks += 1
                with_lea += _has_own_lea(block, index, effect.checks.terms.names)
                before, after = reversed(block.effects[:index]), block.effects[index + 1 :]
                saving_flags += _meets(after, Mnemonic.POPFQ) and _meets(before, Mnemonic.PUSHFQ)
    return ReadCounts(needing_check, needing_none, checks, with_lea, saving_flags, fixed)


def _has_own_lea(block: Block, check: int, checked: frozenset[str]) -> bool:
    """A lea whose result the block goes on to use would be there without the check."""
    lea = block.effects[check - 1] if check else None
    if not lea or lea.mnemonic != Mnemonic.LEA:
        return False
    register = lea.assigns[0] if lea.assigns else min(lea.clobbers)
    if register not in checked:
        return False
    for position in block.positions[check + 1 :]:
        accesses = {
            used.access
            for used in _INFO.info(block.view.instruction_at(position)).used_registers()
            if NAMES.get(RegisterExt.full_register(used.register)) == register
        }
        if accesses:
            return accesses == {OpAccess.WRITE}
    return True


def _meets(effects: Iterable[Effect], mnemonic: int) -> bool:
    """Whether only the parts of checks come before that instruction."""
    for effect in effects:
        loads_base = effect.assigns is not None and effect.assigns[1].terms is alone(GS)
        if not (effect.mnemonic in _AROUND_CHECKS or effect.checks or loads_base):
            return effect.mnemonic == mnemonic
    return False
