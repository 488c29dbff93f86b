"""The overhead that a claim is about, and reading it from a run."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from iskios.claims.estimate import Estimate, combine
from iskios.claims.evidence import Evidence, NoEvidence
from iskios.claims.terms import Terms
from iskios.datafiles import Record
from iskios.report import applications
from iskios.report.arithmetic import GEOMEANS, Formula
from iskios.report.clocks import Clock
from iskios.report.comparison import Comparison

_NAMED_AT_MOST = 12
_OWN_MEANS: dict[Formula, str] = {"iskios-2019": "geomean of the percentages", "krx": "average"}


class Figure(Record):
    """The overhead of `variant` over `against`, on some rows of a suite."""

    suite: str
    variant: str
    against: str | None = None
    rows: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    take: Literal["geomean", "max"] = "geomean"

    def base(self, terms: Terms) -> str:
        return self.against or terms.baseline

    def wanted(self, terms: Terms) -> list[str]:
        table = terms.table(self.suite)
        rows = self.rows or (table.labels if table else ())
        return [name for name in dict.fromkeys(rows) if name not in self.without]

    def tie(self, terms: Terms) -> float:
        is_one_row = self.take == "max" or len(self.wanted(terms)) == 1
        return terms.ties.row if is_one_row else terms.ties.geomean

    def in_paper(self, terms: Terms, rows: Sequence[str]) -> float | None:
        """What the paper's table gives for these rows, if it prints them."""
        table = terms.table(self.suite)
        if table is None or self.base(terms) != table.baseline:
            return None
        column = table.rows.get(self.variant, {})
        printed = [column[name].overhead_percent for name in rows if name in column]
        overheads = [each for each in printed if each is not None]
        if len(overheads) < len(rows):
            return None
        if self.take == "max" or len(overheads) == 1:
            return max(overheads)
        return GEOMEANS[terms.formula](overheads)

    def read(self, evidence: Evidence, terms: Terms, clock: Clock) -> "Reading":
        """Raises NoEvidence if too few of the rows have a result."""
        comparison = evidence.comparisons[self.suite, clock]
        sides = (self.variant, self.base(terms))
        if absent := [side for side in sides if side not in comparison.variants]:
            raise NoEvidence(f"The suite {self.suite} has no result on {' or '.join(absent)}")
        obstacles = {name: _obstacle(comparison, name, sides) for name in self.wanted(terms)}
        present = [name for name, obstacle in obstacles.items() if not obstacle]
        lacks = {name: obstacle for name, obstacle in obstacles.items() if obstacle}
        reading = Reading(self, sides[1], comparison, present, lacks, terms.formula)
        reading.require(self.wanted(terms), terms.least_rows)
        return reading


@dataclass(frozen=True)
class Reading:
    """The rows of a figure that have a result on one clock, and why the others have none."""

    figure: Figure
    base: str
    comparison: Comparison
    present: Sequence[str]
    lacks: Mapping[str, str]
    formula: Formula

    @cached_property
    def rows(self) -> dict[str, Estimate]:
        return {name: self._overhead([name]) for name in self.present}

    @cached_property
    def estimate(self) -> Estimate:
        if self.figure.take == "max":
            return combine(max, list(self.rows.values()))
        if self._is_of_percentages:
            mean = GEOMEANS[self.formula]
            return combine(lambda each: mean(each) or 0, list(self.rows.values()))
        return self._overhead(self.present)

    @property
    def _is_of_percentages(self) -> bool:
        return self.formula in _OWN_MEANS and len(self.present) > 1

    @property
    def subject(self) -> str:
        return f"{self.figure.variant} over {self.base}"

    @property
    def brief(self) -> str:
        return f"{self.estimate} over {self.base}"

    def __str__(self) -> str:
        suite, count = self.figure.suite, len(self.present)
        if count == 1:
            where = f"the {suite} row {self.present[0]}"
        elif self.figure.take == "max":
            where = f"{self.ranked()[0]}, the worst of {count} {suite} rows"
        elif self._is_of_percentages:
            where = f"the {_OWN_MEANS[self.formula]} of {count} {suite} rows"
        else:
            where = f"the geomean of {count} {suite} rows"
        return f"{self.subject} is {self.estimate} in {where}"

    def ranked(self) -> list[str]:
        """The worst row first."""
        return sorted(self.rows, key=lambda name: -self.rows[name].value)

    def spell(self, names: Sequence[str]) -> str:
        return some([f"{name} {self.rows[name]}" for name in names])

    def require(self, rows: Sequence[str], percent: float) -> None:
        present = sum(name in self.present for name in rows)
        if 100 * present < percent * len(rows):
            needed = math.ceil(percent * len(rows) / 100)
            lacking = self._by_cause([name for name in rows if name in self.lacks])
            raise NoEvidence(
                f"{self.subject} has a result in {present} of {len(rows)} {self.figure.suite} "
                f"rows, and the claim needs {needed} ({lacking})"
            )

    def caveats(self) -> list[str]:
        said = []
        if self.lacks:
            total = len(self.lacks) + len(self.present)
            said.append(
                f"Left out are {len(self.lacks)} of {total} {self.figure.suite} rows "
                f"({self._by_cause(list(self.lacks))})"
            )
        results, sides = self.comparison.results, (self.figure.variant, self.base)
        if shaky := [row for row in self.present if any(results[row, s].failures for s in sides)]:
            said.append(f"Some repetitions failed in {some(shaky)}")
        if self.comparison.clock == "wall" and self.estimate.low == self.estimate.high:
            said.append("The run gives no confidence interval, so the means alone decide")
        return said

    def _by_cause(self, rows: Sequence[str]) -> str:
        grouped = defaultdict(list)
        for name in rows:
            grouped[self.lacks[name]].append(name)
        return "; ".join(f"{cause}: {some(names)}" for cause, names in grouped.items())

    def _overhead(self, rows: Sequence[str]) -> Estimate:
        change = self.comparison.change(rows, self.figure.variant, over=self.base)
        if change.overhead is not None:
            # Emulated figures have the ties in place of an interval.
            interval = change.interval if self.comparison.clock == "wall" else None
            found = Estimate.of(change.overhead, interval)
            if found.low > -100 and math.isfinite(found.high):
                return found
        raise NoEvidence(
            f"The paper's formula gives no figure for {self.subject} in {some(rows)}, "
            "as when a throughput doubles"
        )


def some(names: Sequence[str]) -> str:
    rest = len(names) - _NAMED_AT_MOST
    return ", ".join(names[:_NAMED_AT_MOST]) + (f" and {rest} more" if rest > 0 else "")


def _obstacle(comparison: Comparison, row: str, sides: Sequence[str]) -> str | None:
    if row not in comparison.benchmarks:
        return applications.status(comparison.suite, row)
    results = {side: comparison.results[row, side] for side in sides}
    causes = {
        side: "zero" if result.samples else result.status
        for side, result in results.items()
        if not result.mean
    }
    if len(causes) == len(sides) and len(set(causes.values())) == 1:
        return applications.status(comparison.suite, row, causes[sides[0]])
    return " and ".join(f"{cause} on {side}" for side, cause in causes.items()) or None
