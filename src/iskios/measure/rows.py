"""Turns one folder of raw output into rows of measurements.csv."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from iskios.datafiles import read_text
from iskios.guest.machine import COUNTS
from iskios.guest.outcome import Result
from iskios.measure import lmbench, model, raw, size
from iskios.measure.lmbench import NoFigure
from iskios.measure.raw import TaskRecord
from iskios.measure.suites import ChecksSuite, LmbenchSuite, SizeSuite

_WALL_UNITS = {"lower": "us", "higher": "MB/s"}
_UNITS = {
    "wall": _WALL_UNITS,
    "wall-emulated": _WALL_UNITS,
    "instructions": {"lower": "instructions", "higher": "bytes/instruction"},
    "model": {"lower": "cycles", "higher": "bytes/cycle"},
    "static": {"lower": "bytes"},
}


@dataclass(frozen=True)
class Row:
    benchmark: str
    clock: str
    better: str
    value: float | None
    problem: str | None = None

    @property
    def unit(self) -> str:
        return _UNITS[self.clock][self.better]


def rows_of(folder: Path, record: TaskRecord) -> list[Row]:
    suite = record.definition
    if isinstance(suite, ChecksSuite) or record.clock is None:
        return []
    if isinstance(suite, SizeSuite):
        sizes = json.loads(read_text(folder / raw.SIZES_FILE))
        return [Row(name, "static", "lower", sizes[name]) for name in size.BENCHMARKS]

    clocks = ["instructions", "model"] if record.clock == "instructions" else [record.clock]
    result = Result.read(folder)
    rows = []
    for name in suite.benchmarks:
        values: list[float] = []
        problem = record.error
        if problem is None:
            try:
                for value in _values(folder, result, suite, name, counted=len(clocks) > 1):
                    values.append(value)
            except NoFigure as reason:
                problem = str(reason)
        rows += [Row(name, c, suite.better, v) for c, v in zip(clocks, values, strict=False)]
        rows += [Row(name, c, suite.better, None, problem) for c in clocks[len(values) :]]
    return rows


def _values(
    folder: Path, result: Result, suite: LmbenchSuite, name: str, *, counted: bool
) -> Iterator[float]:
    """A benchmark's value on each of its clocks in turn, for as long as there is one."""
    outputs = lmbench.split_rows(result.stdout)
    if name not in outputs:
        raise NoFigure(f"it never ran: {result.stderr.strip() or 'the script ended before it'}")
    benchmark = suite.benchmarks[name]
    printed = lmbench.figure(benchmark, outputs[name])
    if not counted:
        yield printed
        return

    # A decimal MB/s is a byte a microsecond.
    exponent = 1 if suite.better == "lower" else -1
    instructions = printed * model.INSTRUCTIONS_PER_US**exponent
    yield instructions
    intervals = model.intervals_by_row(read_text(folder / COUNTS))
    if len(intervals) != len(outputs):
        raise NoFigure(f"the counter saw {len(intervals)} benchmarks, not {len(outputs)}")
    own = intervals[list(outputs).index(name)]
    factor = model.cycles_per_instruction(benchmark, own, suite.enough, instructions)
    yield instructions * factor**exponent
