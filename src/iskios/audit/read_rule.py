"""The rule `reads`: on every path, a range check confines each read that needs one."""

from collections.abc import Iterator
from heapq import heappop, heappush

from iskios.audit import facts, reach, read_counts
from iskios.audit.blocks import Block, Graph
from iskios.audit.effects import Way
from iskios.audit.facts import Facts
from iskios.audit.layout_rule import LIMIT, why_no_limit
from iskios.audit.policy import Policy
from iskios.audit.program import Program
from iskios.audit.sums import Sum
from iskios.audit.verdicts import Passed, Placement, Site, Verdicts

_UNCHECKED = "on some path, no range check covers this read"
# The longest way to compute an address takes three instructions.
_LOOK_BACK = 6


def reads(program: Program, policy: Policy) -> Verdicts:
    if problem := why_no_limit(program.binary):
        yield Placement(LIMIT, program.binary.marks.get(LIMIT, 0), problem)
        return
    graph = Graph(program, policy)
    reach.cut_dead_ends(graph, policy.never_return)
    sites, needing_check = [*graph.strays, *_unchecked_reads(graph)], []
    for block in graph.blocks:
        for position, effect in zip(block.positions, block.effects, strict=True):
            if problem := effect.problem or effect.memory.problem:
                sites.append(Site(block.view, position, problem))
            elif effect.memory.reads and not graph.is_freed(position):
                needing_check.append(position)
    # Paths are followed through freed code too, since static_cpu_has() takes a detour there.
    yield from (site for site in sites if not graph.is_freed(site.position))
    yield Passed(needing_check)
    yield read_counts.count(graph)


def _unchecked_reads(graph: Graph) -> list[Site]:
    """Facts only shrink from round to round, so a read that lacks one once does for good."""
    roots, order = reach.roots_and_order(graph)
    ranks = {block: rank for rank, block in enumerate(order)}
    at_start: dict[Block, Facts] = {root: {} for root in roots}
    pending, is_pending = sorted(ranks[root] for root in at_start), set(at_start)
    unchecked: dict[tuple[Block, int], Site] = {}

    def arrive(block: Block, known: Facts) -> None:
        old = at_start.get(block)
        new = known if old is None else facts.joined(old, known)
        if new != old:
            at_start[block] = new
            if block not in is_pending:
                is_pending.add(block)
                heappush(pending, ranks[block])

    while pending:
        block = order[heappop(pending)]
        is_pending.remove(block)
        known = at_start[block]
        for fixup in block.fixups:
            is_call = block.effects[0].way is Way.CALL
            arrive(fixup, {} if is_call else facts.without(known, block.lost_in_fault))
        known, failed = _run(block, known)
        for position in failed:
            unchecked[block, position] = Site(block.view, position, _UNCHECKED)
        for successor in block.successors:
            arrive(successor, known)
    return list(unchecked.values())


def _run(block: Block, known: Facts) -> tuple[Facts, list[int]]:
    """The facts at the block's end, and the reads that lack theirs."""
    failed = []
    for index, effect in enumerate(block.effects):
        for address in effect.memory.reads:
            if not facts.covers(known, address):
                failed.append(block.positions[index])
        # An address that was data or unmapped, and does not fault, is data.
        for address in effect.memory.touches:
            if facts.covers(known, address):
                known = facts.with_proof(known, address)
        if effect.checks:
            for address in _equals(block, index, effect.checks):
                known = facts.with_proof(known, address)
        if effect.assigns:
            known = facts.after_assignment(known, *effect.assigns)
        if known and effect.clobbers:
            known = facts.without(known, effect.clobbers)
    # A callee may spill any register to where an attacker can write.
    return {} if block.effects[-1].way is Way.CALL else known, failed


def _equals(block: Block, check: int, address: Sum) -> Iterator[Sum]:
    """The checked address, also in terms of the registers that it has just been computed from."""
    yield address
    changed: set[str] = set()
    for effect in reversed(block.effects[max(check - _LOOK_BACK, 0) : check]):
        if not effect.clobbers.isdisjoint(address.terms.names):
            return
        changed |= effect.clobbers
        if effect.assigns:
            register, value = effect.assigns
            changed.add(register)
            if register in address.terms.names:
                address = address.with_value(register, value)
                if changed.isdisjoint(address.terms.names):
                    yield address
