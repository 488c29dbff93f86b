"""Table 2: where the applications with the highest overhead spend their time in the kernel."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

import pandas as pd

from iskios.measure.syscall_table import SyscallRow
from iskios.report import applications, clocks, names, notes, numbers, views
from iskios.report.comparison import Comparison
from iskios.report.paper import SyscallTable, load_paper
from iskios.report.tables import Column, Table

_RANKS = ("1st", "2nd", "3rd", "4th")
_SIDES = ("all", "server", "client")
_NOT_TRACED = "not traced"
_CSV_COLUMNS = (
    *("benchmark", "side", "variant", "clock", "status", "overhead_percent", "overhead_clock"),
    *("rank", "syscall", "percent", "paper_syscall", "paper_percent"),
)

Shares = list[tuple[str, float]]  # System calls with their percent, largest first.


@dataclass(frozen=True)
class Workload:
    benchmark: str
    side: str
    status: str
    overhead: float | None
    ours: Shares
    papers: Shares

    @property
    def label(self) -> str:
        side = "" if self.side == "all" else f", {self.side}"
        return names.label(applications.SUITE, self.benchmark) + side


@dataclass(frozen=True)
class Trace:
    """The workloads of one variant on one clock, by falling overhead."""

    clock: clocks.Clock
    variant: str
    hosts: list[str]
    timed: Comparison | None
    workloads: list[Workload]
    highest_untraced: list[str]

    @property
    def stem(self) -> str:
        return f"table{_papers_table().number}-syscalls-{self.clock}"


def _papers_table() -> SyscallTable:
    table = load_paper().syscalls
    assert table
    return table


def title() -> str:
    table = _papers_table()
    return names.title("table", str(table.number), table.title)


def traces(rows: list[SyscallRow], comparisons: list[Comparison]) -> list[Trace]:
    """One for each clock that has traces."""
    by_clock = {clock: [row for row in rows if row.clock == clock] for clock in clocks.DESCRIPTIONS}
    return [_trace(clock, traced, comparisons) for clock, traced in by_clock.items() if traced]


def _trace(clock: clocks.Clock, rows: list[SyscallRow], comparisons: list[Comparison]) -> Trace:
    paper = _papers_table()
    variant = paper.variant if any(r.variant == paper.variant for r in rows) else rows[0].variant
    rows = [row for row in rows if row.variant == variant]
    timed = _timed(comparisons, clock, variant)
    overheads = _overheads(timed, variant) if timed else {}
    ours = _shares(rows)
    papers = {(row.benchmark, row.side): list(row.shares.items()) for row in paper.rows}

    workloads = [
        Workload(
            *key,
            status="ok" if key in ours else _why_untraced(key[0], overheads),
            overhead=overheads.get(key[0]),
            ours=ours.get(key, []),
            papers=papers.get(key, []),
        )
        for key in papers | ours
    ]
    workloads.sort(
        key=lambda each: (
            math.inf if each.overhead is None else -each.overhead,
            each.benchmark,
            _SIDES.index(each.side),
        )
    )
    count = len({row.benchmark for row in paper.rows})
    highest = sorted(overheads, key=overheads.__getitem__, reverse=True)[:count]
    traced = {benchmark for benchmark, _ in ours}
    untraced = [
        f"{names.label(applications.SUITE, name)} ({numbers.percent(overheads[name])})"
        for name in highest
        if name not in traced
    ]
    return Trace(clock, variant, sorted({row.host for row in rows}), timed, workloads, untraced)


def _timed(comparisons: list[Comparison], clock: clocks.Clock, variant: str) -> Comparison | None:
    """The applications on the trace's own kind of machine. A counted run's headline is `model`."""
    usable = ("model", "instructions") if clock == "instructions" else (clock,)
    macro = (each for each in comparisons if each.suite == applications.SUITE)
    return next((each for each in macro if each.clock in usable and variant in each.others), None)


def _overheads(timed: Comparison, variant: str) -> dict[str, float]:
    known = (name for name in applications.paper_rows(timed) if name in timed.benchmarks)
    found = {name: timed.changes[name, variant].overhead for name in known}
    return {name: overhead for name, overhead in found.items() if overhead is not None}


def _why_untraced(benchmark: str, overheads: dict[str, float]) -> str:
    unfilled = benchmark in applications.not_in_debian() and benchmark not in overheads
    return applications.NEEDS_PHORONIX if unfilled else _NOT_TRACED


def _shares(rows: list[SyscallRow]) -> dict[tuple[str, str], Shares]:
    """Each workload's top calls. A call that a host never saw has a share of zero there."""
    sums: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for row in rows:
        sums[row.benchmark, row.side][row.syscall] += row.percent
    traced = {(row.benchmark, str(row.side), row.host) for row in rows}
    hosts = Counter((benchmark, side) for benchmark, side, _ in traced)
    return {
        key: [
            (call, calls[call] / hosts[key])
            for call in sorted(sorted(calls), key=calls.__getitem__, reverse=True)[: len(_RANKS)]
        ]
        for key, calls in sums.items()
    }


def lay_out(trace: Trace) -> Table:
    paper, shown = load_paper(), trace.workloads[: views.MOST_ROWS]
    printed = paper.tables[applications.SUITE].rows.get(trace.variant, {})
    if trace.timed and trace.timed.baseline != paper.baseline:
        printed = {}
    printed_overheads = [
        numbers.percent(row.overhead_percent if (row := printed.get(each.benchmark)) else None)
        for each in shown
    ]
    overhead = f"overhead of {trace.variant}"
    measured_on = trace.timed.clock if trace.timed else "ours"
    columns = [
        Column("", "Benchmark", [each.label for each in shown]),
        Column(overhead, measured_on, [numbers.percent(each.overhead) for each in shown]),
        Column(overhead, "paper", printed_overheads, from_paper=True),
    ]
    for rank, label in enumerate(_RANKS):
        cells = [_cell(each.ours, rank, each.status) for each in shown]
        columns.append(Column("share of the time in system calls", label, cells))
    for rank, label in enumerate(_RANKS):
        cells = [_cell(each.papers, rank, numbers.ABSENT) for each in shown]
        columns.append(Column("paper", label, cells, from_paper=True))
    remarks = [*_on_trace(trace), notes.on_source(f"{_papers_table().number} (overheads: Table 1)")]
    subject = _papers_table().title
    return Table(title(), subject, clocks.describe(trace.clock), columns, 0, remarks)


def _cell(shares: Shares, rank: int, instead: str) -> str:
    if not shares:
        return "" if rank else instead
    return f"{shares[rank][0]}() {numbers.percent(shares[rank][1])}" if rank < len(shares) else ""


def _on_trace(trace: Trace) -> list[str]:
    remarks = [f"The top four system calls on {trace.variant}, by strace -c."]
    if trace.clock == "instructions":
        remarks.append(
            "Under emulation a share is one of the guest's instructions, those of tracing "
            "included, and not of hardware time."
        )
    if trace.timed:
        remarks.append(
            f"Rows are in the order of our overhead over {trace.timed.baseline}. Its clock is "
            f"{trace.timed.clock} ({clocks.DESCRIPTIONS[trace.timed.clock]})."
        )
        remarks += applications.on_origin(trace.timed)
    else:
        remarks.append(f"The applications were not timed on {trace.variant}, so rows are by name.")
    if trace.highest_untraced:
        untraced = ", ".join(trace.highest_untraced)
        remarks.append(f"Among our highest overheads, but {_NOT_TRACED}: {untraced}.")
    if len(trace.hosts) > 1:
        remarks.append(f"Shares are means over the hosts {names.listed(trace.hosts)}.")
    if len(trace.workloads) > views.MOST_ROWS:
        remarks.append(f"Only the first {views.MOST_ROWS} rows are shown; the CSV has them all.")
    return remarks


def frame(trace: Trace) -> pd.DataFrame:
    """One row per workload and rank."""
    timed_on = trace.timed.clock if trace.timed else None
    records = [
        (
            *(each.benchmark, each.side, trace.variant, trace.clock, each.status),
            *(each.overhead, timed_on, rank + 1),
            *(each.ours[rank] if rank < len(each.ours) else (None, None)),
            *(each.papers[rank] if rank < len(each.papers) else (None, None)),
        )
        for each in trace.workloads
        for rank in range(max(len(each.ours), len(each.papers)))
    ]
    return pd.DataFrame(records, columns=list(_CSV_COLUMNS)).round(6)
