"""The scan of user code: which variants ran without it, and what it costs."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from iskios.report import clocks, names, notes, numbers
from iskios.report.comparison import Change, Comparison
from iskios.report.manifest import boot_lines
from iskios.report.paper import load_paper
from iskios.report.tables import Column, Table

TITLE = "Cost of the scan of user code"
WITHOUT, WITH = "pkk", "pkk+scan"
_SUITE, _EXEC, _EXEC_LABEL = "latency", "fork-execve", "fork()+execve()"


@dataclass(frozen=True)
class ScanCost:
    """On one clock. The two geomeans are overheads in percent, over the same benchmarks."""

    clock: clocks.Clock
    baseline: str
    without_scan: float
    with_scan: float
    fork_execve: Change
    lacks: list[str]

    @property
    def points(self) -> float:
        return self.with_scan - self.without_scan

    @property
    def mark(self) -> str:
        return notes.INCOMPLETE if self.lacks else ""


def on_unscanned(variants: Iterable[str], manifest: dict[str, object] | None) -> list[str]:
    """A run from before the scan records no boot line, and has only the paper's variants."""
    boots, ran = boot_lines(manifest), list(dict.fromkeys(variants))
    sentences = []
    words = {name: boots.get(name, "").split() for name in ran}
    if off := [n for n in ran if "scan=off" in words[n] and "over-pti=on" not in words[n]]:
        sentences.append(
            f"Booted without the scan of user code (scan=off), which the paper's prototype did "
            f"not have: {', '.join(off)}."
        )
    if never := [name for name in ran if name not in boots and name in load_paper().variants]:
        sentences.append(
            f"The variants that stand in the paper's columns ({', '.join(never)}) do not scan "
            "user code for wrpkru at all, as the paper's prototype did not."
        )
    if not sentences:
        return []
    consequence = (
        "Their figures leave out the cost of that scan, and they do not stop a program that runs "
        "wrpkru itself."
    )
    return [" ".join([*sentences, consequence])]


def scan_costs(comparisons: Iterable[Comparison]) -> list[ScanCost]:
    """One for each clock on which both variants were measured."""
    both = (c for c in comparisons if c.suite == _SUITE and {WITHOUT, WITH} <= set(c.variants))
    return [cost for cost in map(_cost, both) if cost]


def _cost(comparison: Comparison) -> ScanCost | None:
    gaps = {**comparison.geomeans[WITHOUT].lacks, **comparison.geomeans[WITH].lacks}
    shared = [name for name in comparison.benchmarks if name not in gaps]
    before, after = (comparison.change(shared, variant).overhead for variant in (WITHOUT, WITH))
    if before is None or after is None:
        return None
    lacks = [*(comparison.benchmarks[name].label for name in gaps), *comparison.paper_rows_not_run]
    fork_execve = comparison.change({_EXEC} & comparison.benchmarks.keys(), WITH, over=WITHOUT)
    return ScanCost(comparison.clock, comparison.baseline, before, after, fork_execve, lacks)


def on_cost(cost: ScanCost) -> str:
    exec_cost = numbers.overhead(cost.fork_execve)
    return (
        f"The scan of user code ({WITH} over {WITHOUT}, clock {cost.clock}) adds "
        f"{numbers.points(cost.points)}{cost.mark} to the latency geomean"
        + (f" and {exec_cost} to {_EXEC_LABEL}." if cost.fork_execve.count else ".")
    )


def lay_out_costs(costs: list[ScanCost]) -> Table:
    geomean = f"latency geomean over {costs[0].baseline}"
    columns = [
        Column("", "Clock", [cost.clock for cost in costs]),
        Column(geomean, WITHOUT, [numbers.percent(cost.without_scan) for cost in costs]),
        Column(geomean, WITH, [numbers.percent(cost.with_scan) for cost in costs]),
        Column(geomean, "added", [numbers.points(cost.points) + cost.mark for cost in costs]),
        Column(_EXEC_LABEL, f"over {WITHOUT}", [numbers.overhead(c.fork_execve) for c in costs]),
    ]
    remarks = [f"{WITH} and {WITHOUT} are one build, booted with and without the scan."]
    remarks += [
        f"{cost.mark} Both geomeans on the clock {cost.clock} lack {names.listed(cost.lacks)}."
        for cost in costs
        if cost.lacks
    ]
    if any(cost.fork_execve.interval for cost in costs):
        remarks.append(notes.BRACKETS)
    described = "; ".join(clocks.describe(cost.clock) for cost in costs)
    return Table(TITLE, TITLE, described, columns, 0, remarks)


def cost_frame(costs: list[ScanCost]) -> pd.DataFrame:
    records = [
        {
            "clock": cost.clock,
            "baseline": cost.baseline,
            "geomean_without_percent": cost.without_scan,
            "geomean_with_percent": cost.with_scan,
            "added_points": cost.points,
            "fork_execve_percent": cost.fork_execve.overhead,
            "lacks": "; ".join(cost.lacks),
        }
        for cost in costs
    ]
    return pd.DataFrame(records).round(6)
