"""Turns one folder of raw output into rows of measurements.csv."""

import json
from collections.abc import Iterator
from pathlib import Path

from iskios.applications import output
from iskios.applications.suite import ApplicationsSuite, NeedsPhoronix, SyscallsSuite
from iskios.datafiles import read_text
from iskios.erim import output as erim
from iskios.erim.suite import ErimSuite
from iskios.guest.machine import COUNTS
from iskios.guest.outcome import Result
from iskios.measure import lmbench, model, raw, size
from iskios.measure.raw import TaskRecord
from iskios.measure.row import NoFigure, Row, clocks_of, unit_on
from iskios.measure.suites import LmbenchSuite, SizeSuite
from iskios.measure.syscall_table import SyscallRow
from iskios.phoronix import rows as phoronix
from iskios.phoronix.suite import PhoronixSuite

_WALL_UNITS = {"lower": "us", "higher": "MB/s"}
_LMBENCH_UNITS = {
    "wall": _WALL_UNITS,
    "wall-emulated": _WALL_UNITS,
    "instructions": {"lower": "instructions", "higher": "bytes/instruction"},
    "model": {"lower": "cycles", "higher": "bytes/cycle"},
}


def rows_of(folder: Path, record: TaskRecord) -> list[Row]:
    suite = record.definition
    if isinstance(suite, SizeSuite):
        sizes = json.loads(read_text(folder / raw.SIZES_FILE))
        return [Row(name, "static", "lower", sizes[name], unit="bytes") for name in size.BENCHMARKS]
    if record.clock is None:
        return []
    if isinstance(suite, PhoronixSuite):
        return phoronix.rows_of(folder, suite, record.clock, record.error)
    if isinstance(suite, ErimSuite):
        has_run = bool(record.job_sha256)
        return list(erim.rows_of(folder, suite, record.clock, record.error, has_run=has_run))
    clocks = clocks_of(record.clock)
    if isinstance(suite, LmbenchSuite):
        return list(_lmbench_rows(folder, suite, clocks, record.error))
    if isinstance(suite, ApplicationsSuite):
        return list(_application_rows(folder, suite, clocks, record.error))
    return []


def problems_of(folder: Path, record: TaskRecord) -> dict[str, str]:
    """Why some of a task's benchmarks gave no result, by their names."""
    if not isinstance(record.definition, SyscallsSuite):
        return {row.benchmark: row.problem for row in rows_of(folder, record) if row.problem}
    try:
        list(output.system_calls(folder))
    except NoFigure as reason:
        return dict.fromkeys(record.definition.benchmarks, str(reason))
    return {}


def syscalls_of(folder: Path, record: TaskRecord, host: str) -> list[SyscallRow]:
    if not isinstance(record.definition, SyscallsSuite) or problems_of(folder, record):
        return []
    [benchmark] = record.definition.benchmarks
    shared = {"benchmark": benchmark, "variant": record.variant, "clock": record.clock}
    return [
        SyscallRow.model_validate({**shared, **call, "host": host})
        for call in output.system_calls(folder)
    ]


def _application_rows(
    folder: Path, suite: ApplicationsSuite, clocks: list[str], error: str | None
) -> Iterator[Row]:
    [(name, application)] = suite.benchmarks.items()
    for clock in clocks:
        if isinstance(application, NeedsPhoronix):
            yield Row(name, clock, application.better, None, skipped=True)
            continue
        try:
            value, problem = None if error else output.figure(folder, application, clock), error
        except NoFigure as reason:
            value, problem = None, str(reason)
        yield Row(name, clock, application.better, value, problem, unit_on(clock, application.unit))


def _lmbench_rows(
    folder: Path, suite: LmbenchSuite, clocks: list[str], error: str | None
) -> Iterator[Row]:
    result = Result.read(folder)
    for name in suite.benchmarks:
        values = _values(folder, result, suite, name, counted=len(clocks) > 1)
        problem = error
        for clock in clocks:
            try:
                value = None if problem else next(values)
            except NoFigure as reason:
                value, problem = None, str(reason)
            yield Row(
                name, clock, suite.better, value, problem, _LMBENCH_UNITS[clock][suite.better]
            )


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
