"""Reads what ERIM's benchmarks printed, and what the emulator counted meanwhile."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from iskios.datafiles import Record
from iskios.erim.suite import ErimSuite, benchmark_name
from iskios.guest.outcome import Result
from iskios.measure import counts
from iskios.measure.row import COUNTED_IN, NoFigure, Row, clocks_of, unit_on

_GIGA = 10**9
_SPAN = re.compile(r"^@span (\S+) (\S+) ([1-9]\d*) ([1-9]\d*) ([1-9]\d*)$", re.MULTILINE)


@dataclass(frozen=True)
class _Span:
    work: int
    nanoseconds: int
    counted: counts.Counts

    def length(self, clock: str) -> int:
        lengths = {"model": self.counted.cycles, "instructions": self.counted.instructions}
        return lengths.get(clock, self.nanoseconds)


class Switches(Record):
    """How often a program passes a gate and returns."""

    suite: str
    row: str
    setup: str
    variant: str
    per_million_cycles: float


def _spans(folder: Path, *, counted: bool) -> dict[tuple[str, str], list[_Span]]:
    """By row and set-up. There is one for each worker."""
    result = Result.read(folder)
    if result.status != 0:
        cause = result.stderr.strip().rpartition("\n")[2] or "no message"
        raise NoFigure(f"it ended with status {result.status}: {cause}")
    lines = _SPAN.findall(result.stdout)
    marked = counts.marked_spans(folder) if counted else []
    if counted and len(marked) != (reported := sum(int(line[-1]) for line in lines)):
        raise NoFigure(f"the counter saw {len(marked)} spans, but it reported {reported}")
    found, left = defaultdict(list), iter(marked)
    for row, setup, work, nanoseconds, stretches in lines:
        own = [counts.Counts(0, 0, 0), *islice(left, int(stretches))]
        total = counts.Counts(*map(sum, zip(*own, strict=True)))
        found[row, setup].append(_Span(int(work), int(nanoseconds), total))
    return found


def _value(spans: list[_Span], suite: ErimSuite, clock: str) -> float:
    if suite.better == "higher":
        return sum(_GIGA * each.work / each.length(clock) for each in spans)
    return spans[0].length(clock) / spans[0].work


def _unit(suite: ErimSuite, clock: str) -> str:
    if suite.unit == "ns" and clock in COUNTED_IN:
        return f"{COUNTED_IN[clock]}s"
    return unit_on(clock, suite.unit)


def rows_of(
    folder: Path, suite: ErimSuite, clock: str, error: str | None, *, has_run: bool
) -> Iterator[Row]:
    [part], spans = suite.benchmarks.values(), {}
    try:
        if has_run and not error:
            spans = _spans(folder, counted=clock in COUNTED_IN)
    except NoFigure as reason:
        error = str(reason)
    for row in part.rows:
        for setup in part.setups:
            own = spans.get((row, setup), [])
            problem = error
            if has_run and not error and len(own) != part.cpus:
                problem = f"it reported {len(own)} figures, not {part.cpus}"
            for each in clocks_of(clock):
                value = _value(own, suite, each) if has_run and not problem else None
                name, unit = benchmark_name(row, setup), _unit(suite, each)
                yield Row(name, each, suite.better, value, problem, unit, skipped=not has_run)


def switches_of(folder: Path, name: str, suite: ErimSuite, variant: str) -> Iterator[Switches]:
    """Of a counted guest without a failed row: half the wrpkru that the gates add."""
    [part], spans = suite.benchmarks.values(), _spans(folder, counted=True)
    for row in part.rows:
        for setup, plain in part.gated.items():
            [gated], [base] = spans[row, setup], spans[row, plain]
            trips = max(gated.counted.wrpkru - base.counted.wrpkru, 0) / 2
            rate = round(trips * 10**6 / gated.counted.cycles, 3)
            yield Switches(
                suite=name, row=row, setup=setup, variant=variant, per_million_cycles=rate
            )
