"""Addresses as sums, so that one address compares equal however an instruction spells it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple


@dataclass(frozen=True, eq=False)
class Terms:
    """The unknowns of a sum: registers, a segment's base, and a module's relocation anchor.

    Only terms_of() makes them, and makes each once, so they compare by identity, which is fast.
    """

    factors: dict[str, int]
    names: frozenset[str]


def terms_of(factors: Iterable[tuple[str, int]]) -> Terms:
    total: dict[str, int] = {}
    for name, factor in factors:
        total[name] = total.get(name, 0) + factor
    return _unique(frozenset(total.items()))


@cache
def _unique(factors: frozenset[tuple[str, int]]) -> Terms:
    return Terms(dict(factors), frozenset(name for name, _ in factors))


@cache
def alone(name: str) -> Terms:
    return terms_of([(name, 1)])


@cache
def replaced(terms: Terms, name: str, value: Terms) -> Terms:
    others = [(other, factor) for other, factor in terms.factors.items() if other != name]
    scaled = [(other, factor * terms.factors[name]) for other, factor in value.factors.items()]
    return terms_of([*others, *scaled])


class Sum(NamedTuple):
    terms: Terms
    offset: int = 0

    def with_value(self, name: str, value: "Sum") -> "Sum":
        offset = self.offset + self.terms.factors[name] * value.offset
        return Sum(replaced(self.terms, name, value.terms), offset)


RSP, GS, FS = "%rsp", "%gs", "%fs"
STACK = alone(RSP)
