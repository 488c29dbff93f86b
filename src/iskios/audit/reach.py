"""Finds which calls come back, and where the paths through a graph of blocks begin."""

from collections import defaultdict
from collections.abc import Container, Iterable

from iskios.audit.blocks import Block, Graph
from iskios.audit.effects import Way


def cut_dead_ends(graph: Graph, never_return: Container[str]) -> None:
    """Unlinks what follows a call that never returns: a compiler puts any block there."""
    imports = graph.program.binary.imports
    calls = [block for block in graph.blocks if block.effects[-1].way is Way.CALL]
    for block in calls:
        target = block.effects[-1].target
        if target in imports and imports[target] in never_return:
            block.successors = []
    returning = _returning(graph)
    for block in calls:
        if block.callees and returning.isdisjoint(block.callees):
            block.successors = []


def _returning(graph: Graph) -> set[Block]:
    """The blocks from which a path leads back to the caller."""
    symbols = graph.program.binary.symbols
    functions = {symbol.position for symbol in symbols if symbol.is_function}
    # A static call can get any target while the kernel runs.
    trampolines = {symbol.position for symbol in symbols if symbol.name.startswith("__SCT__")}
    waiting = defaultdict(list)
    for block in graph.blocks:
        for other in (*block.successors, *block.callees, *block.fixups):
            waiting[other].append(block)

    def returns(block: Block) -> bool:
        if not block.callees or not found.isdisjoint(block.fixups):
            return True
        # Code that is no function may drop its return address, as a retpoline does.
        may_jump = block.effects[-1].target not in functions
        goes_on = may_jump or not found.isdisjoint(block.successors)
        return goes_on and not found.isdisjoint(block.callees)

    pending = [b for b in graph.blocks if b.leaves or b.positions[0] in trampolines]
    found = set(pending)
    while pending:
        for block in waiting.get(pending.pop(), ()):
            if block not in found and returns(block):
                found.add(block)
                pending.append(block)
    return found


def roots_and_order(graph: Graph) -> tuple[list[Block], list[Block]]:
    """The blocks that start with no facts, and all that they reach, in reverse postorder."""
    roots: list[Block] = []
    order: list[Block] = []
    seen: set[Block] = set()

    def search_from(root: Block) -> None:
        roots.append(root)
        stack = [] if root in seen else [(root, iter(_following(root)))]
        seen.add(root)
        while stack:
            for block in stack[-1][1]:
                if block not in seen:
                    seen.add(block)
                    stack.append((block, iter(_following(block))))
                    break
            else:
                order.append(stack.pop()[0])

    for root in (*graph.entries, *(callee for block in graph.blocks for callee in block.callees)):
        search_from(root)
    # Code that nothing is seen to reach starts at its top, wherever shuffling has put that.
    rest = [block for block in graph.blocks if block not in seen and not graph.is_padding(block)]
    led_to = {other for block in rest for other in _following(block)}
    for block in sorted(rest, key=led_to.__contains__):
        if block not in seen:
            search_from(block)
    return roots, order[::-1]


def _following(block: Block) -> Iterable[Block]:
    return (*block.successors, *block.fixups) if block.fixups else block.successors
