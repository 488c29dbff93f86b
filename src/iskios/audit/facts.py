"""What is known to be safe to read, and how instructions and joins change it.

An address is safe if it is data or unmapped. A check shows that of its own address, and the guard
gap extends it to all within NEAR. For the terms of a sum, a fact lists the offsets that are safe.
No function here changes its arguments.
"""

from iskios.audit.layout_rule import GAP
from iskios.audit.sums import STACK, Sum, Terms, alone, replaced

# Disjoint, in order, and with both bounds included.
Spans = tuple[tuple[int, int], ...]
Facts = dict[Terms, Spans]

# A join that loses offsets rounds inwards to this, so a loop that drifts settles in few rounds.
_GRAIN = 64 << 10
# The rest of the gap is room for the size of an operand, of which xrstor has the largest.
NEAR = GAP - _GRAIN


def covers(facts: Facts, address: Sum) -> bool:
    return any(low <= address.offset <= high for low, high in facts.get(address.terms, ()))


def with_proof(facts: Facts, address: Sum) -> Facts:
    low, high = address.offset - NEAR, address.offset + NEAR
    apart = []
    for start, end in facts.get(address.terms, ()):
        if end < low or high < start:
            apart.append((start, end))
        else:
            low, high = min(low, start), max(high, end)
    return facts | {address.terms: tuple(sorted([*apart, (low, high)]))}


def without(facts: Facts, names: frozenset[str]) -> Facts:
    return {terms: spans for terms, spans in facts.items() if names.isdisjoint(terms.names)}


def after_assignment(facts: Facts, register: str, value: Sum) -> Facts:
    own = alone(register)
    if value.terms is own:
        return {
            terms: _moved(spans, terms.factors.get(register, 0) * value.offset)
            for terms, spans in facts.items()
        }
    result = {terms: spans for terms, spans in facts.items() if register not in terms.names}
    if len(value.terms.names) == 1:
        (source,) = value.terms.names
        if value.terms is alone(source):
            result |= {
                replaced(terms, source, own): _moved(spans, terms.factors[source] * value.offset)
                for terms, spans in result.items()
                if source in terms.names
            }
    if spans := ((-NEAR, NEAR),) if value.terms is STACK else facts.get(value.terms):
        result[own] = _moved(spans, value.offset)
    return result


def _moved(spans: Spans, growth: int) -> Spans:
    return tuple((low - growth, high - growth) for low, high in spans) if growth else spans


def joined(old: Facts, new: Facts) -> Facts:
    """What holds on both paths."""
    result = {}
    for terms, spans in old.items():
        others = new.get(terms, ())
        if common := spans if others == spans else _common(spans, others):
            result[terms] = common
    return result


def _common(old: Spans, new: Spans) -> Spans:
    bounds = (
        (low if start <= low else start + -start % _GRAIN, high if end >= high else end & -_GRAIN)
        for low, high in old
        for start, end in new
    )
    return tuple((low, high) for low, high in bounds if low <= high)
