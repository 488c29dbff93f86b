"""What a rule says about the places that it looks at."""

from collections.abc import Iterator
from typing import NamedTuple

from iskios.audit.program import View
from iskios.audit.results import ReadCounts


class Site(NamedTuple):
    view: View
    position: int
    problem: str | None


class Passed(NamedTuple):
    """Many places at once, none with a problem."""

    positions: list[int]


class Placement(NamedTuple):
    """Of a section or a symbol, where there is no instruction to show."""

    name: str
    address: int
    problem: str | None


Verdicts = Iterator[Site | Passed | Placement | ReadCounts]
