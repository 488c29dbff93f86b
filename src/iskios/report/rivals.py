"""kR^X beside IskiOS, as experiments/rivals.yml describes it: what each costs and stops."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pandas as pd

from iskios.checks.results import Cell, Results
from iskios.datafiles import Record, read_yaml
from iskios.paths import data_root
from iskios.report import applications, clocks, notes, numbers
from iskios.report.comparison import Change, Comparison
from iskios.report.tables import Column, Table
from iskios.report.tuning import readings
from iskios.report.tuning.plan import Figure

COSTS_TITLE = "kR^X beside IskiOS: what each costs"
STOPS_TITLE = "kR^X beside IskiOS: what each stops"
_STOPPING = ("refused", "stopped")


class Plan(Record):
    baseline: str
    ours: tuple[str, ...]
    theirs: tuple[str, ...]
    figures: tuple[Figure, ...]
    attacks: dict[str, tuple[str, ...]]

    def compared(self, ran: Collection[str]) -> list[str]:
        """Nothing without a variant of the rival. Ours are listed even if they did not run."""
        theirs = [name for name in self.theirs if name in ran]
        return [*theirs, *self.ours] if theirs else []


def load_plan() -> Plan:
    return read_yaml(data_root() / "experiments/rivals.yml", Plan)


@dataclass(frozen=True)
class Cost:
    """One figure of all the variants that have it, on one clock and over the same benchmarks."""

    title: str
    reading: readings.Reading | None
    changes: dict[str, Change]

    def cell(self, variant: str) -> str:
        if not self.reading or variant not in self.changes:
            return applications.NOT_RUN
        return numbers.overhead(self.changes[variant]) + self.reading.mark


def costs(plan: Plan, variants: list[str], comparisons: Sequence[Comparison]) -> list[Cost]:
    found = []
    for figure in plan.figures:
        measured = readings.measured_variants(figure, comparisons)
        having = [name for name in variants if name in measured]
        reading = readings.read(figure, comparisons, [plan.baseline, *having]) if having else None
        changes = {name: reading.change(name, plan.baseline) for name in having if reading}
        found.append(Cost(figure.title, reading, changes))
    return found


def lay_out_costs(plan: Plan, variants: list[str], found: list[Cost]) -> Table:
    columns = [Column("", "Variant", variants)]
    remarks = [
        f"Overheads over {plan.baseline}, all from this run. A suite's is the geomean of "
        "1 + overhead, as in the 2021 paper, and not kR^X's average. Code size is the sum of the "
        "function sizes."
    ]
    for cost in found:
        clock = cost.reading.clock if cost.reading else ""
        columns.append(Column(cost.title, clock, [cost.cell(name) for name in variants]))
        if cost.reading:
            comparison = cost.reading.comparison
            remarks += cost.reading.on_gaps(f"The column {cost.title}") + notes.on_hosts(comparison)
            remarks += applications.on_stand_ins(comparison.suite)
    if any(change.interval for cost in found for change in cost.changes.values()):
        remarks.append(notes.BRACKETS)
    used = dict.fromkeys(cost.reading.clock for cost in found if cost.reading)
    if "model" in used:
        remarks.append(clocks.MODEL_LIMITS_WITH_KRX)
    described = "; ".join(map(clocks.describe, used)) or "Clock: none"
    return Table(COSTS_TITLE, COSTS_TITLE, described, columns, 0, list(dict.fromkeys(remarks)))


def costs_frame(found: list[Cost]) -> pd.DataFrame:
    records = [
        (
            *(cost.title, variant, cost.reading.clock, change.count, change.overhead),
            *(change.interval or (None, None)),
            "; ".join(cost.reading.lacks),
        )
        for cost in found
        if cost.reading
        for variant, change in cost.changes.items()
    ]
    columns = ["figure", "variant", "clock", "n", "overhead_percent", "ci_low", "ci_high", "lacks"]
    return pd.DataFrame(records, columns=columns).round(6)


def _kind(cell: Cell | None) -> str:
    """A result on the wrong evidence shows nothing, whatever its word."""
    if cell is None:
        return "not_run"
    if not cell.ok:
        return "unexpected"
    if cell.result == "n/a":
        return "undecided"
    return "stopped" if cell.result in _STOPPING else "not_stopped"


def _tallies(plan: Plan, variant: str, checks: Results) -> dict[str, Counter[str]]:
    cells = {row.name: row.results.get(variant) for row in checks.checks}
    return {
        attack: Counter(_kind(cells.get(name)) for name in names)
        for attack, names in plan.attacks.items()
    }


def _in_words(tally: Counter[str]) -> str:
    decided = tally["stopped"] + tally["not_stopped"]
    parts = [f"{tally['stopped']} of {decided}"] if decided else []
    words = {"undecided": numbers.ABSENT, "unexpected": "FAIL", "not_run": applications.NOT_RUN}
    for kind, word in words.items():
        if count := tally[kind]:
            parts.append(word if count == tally.total() else f"{count} {word}")
    return ", ".join(parts)


def lay_out_stops(plan: Plan, variants: list[str], checks: Results) -> Table:
    columns = [Column("", "Attack", list(plan.attacks))]
    for variant in (plan.baseline, *variants):
        cells = list(map(_in_words, _tallies(plan, variant, checks).values()))
        columns.append(Column("", variant, cells))
    remarks = [
        "How many of an attack's checks were refused or stopped. n/a: the check cannot decide on "
        "this kernel. FAIL: its result was not the expected one. The protection matrix has each "
        "check with its cause, and this table's CSV names those of each row.",
        "These kernels boot without the CPU's SMEP and SMAP, as in the 2021 paper. kR^X assumes "
        "such a defence, and does not claim to keep the kernel from user memory.",
    ]
    return Table(STOPS_TITLE, STOPS_TITLE, "Clock: none (protection checks)", columns, 0, remarks)


def stops_frame(plan: Plan, variants: list[str], checks: Results) -> pd.DataFrame:
    kinds = ("stopped", "not_stopped", "undecided", "unexpected", "not_run")
    records = [
        (attack, variant, *(tally[kind] for kind in kinds), "; ".join(plan.attacks[attack]))
        for variant in (plan.baseline, *variants)
        for attack, tally in _tallies(plan, variant, checks).items()
    ]
    return pd.DataFrame(records, columns=["attack", "variant", *kinds, "checks"])
