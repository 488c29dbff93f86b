"""What each further protection adds to the tuned kernel."""

from dataclasses import dataclass

import pandas as pd

from iskios.report import clocks, notes, numbers
from iskios.report.applications import NOT_RUN
from iskios.report.comparison import Change, Comparison
from iskios.report.tables import Column, Table
from iskios.report.tuning import readings
from iskios.report.tuning.plan import Figure, Plan
from iskios.report.tuning.readings import Reading

TITLE = "What each further protection costs"


@dataclass(frozen=True)
class Costs:
    """One figure, for the tuned kernel and each option that was measured."""

    figure: Figure
    reading: Reading
    changes: dict[str, Change]
    added: dict[str, float]


def costs(plan: Plan, comparisons: list[Comparison]) -> list[Costs]:
    """Empty unless the run has the tuned kernel, the baseline and an option."""
    found = []
    for figure in plan.figures:
        present = plan.options.keys() & readings.measured_variants(figure, comparisons)
        needed = {plan.baseline, plan.tuned, *present}
        if not present or not (reading := readings.read(figure, comparisons, needed)):
            continue
        shown = [name for name in (plan.tuned, *plan.options) if name in needed]
        changes = {name: reading.change(name, plan.baseline) for name in shown}
        without = changes[plan.tuned].overhead
        added = {
            name: change.overhead - without
            for name, change in changes.items()
            if name in present and change.overhead is not None and without is not None
        }
        found.append(Costs(figure, reading, changes, added))
    return found


def _verdicts(plan: Plan, found: list[Costs]) -> list[str]:
    budget = plan.options_budget
    wording = f"{budget.variant} may add {budget.points:g} points to the {budget.figure}"
    for each in found:
        if each.figure.title == budget.figure and budget.variant in each.added:
            is_met = round(each.added[budget.variant], 9) <= budget.points
            return [f"{wording}: {'met' if is_met else 'missed'} ({each.reading.clock})."]
    return [f"{wording}: {NOT_RUN}."]


def lay_out(plan: Plan, found: list[Costs]) -> Table:
    about = {plan.tuned: "", **plan.options}
    columns = [Column("", "Kernel", list(about))]
    remarks = [
        f"Overheads are over {plan.baseline}. What an option adds is its overhead, less that of "
        f"{plan.tuned}.",
        *_verdicts(plan, found),
    ]
    for each in found:
        group, mark = f"{each.figure.title} ({each.reading.clock})", each.reading.mark
        overheads = {name: numbers.overhead(c) + mark for name, c in each.changes.items()}
        added = {name: numbers.points(points) for name, points in each.added.items()}
        columns += [
            Column(group, "overhead", [overheads.get(name, NOT_RUN) for name in about]),
            Column(group, "adds", [added.get(name, "") for name in about]),
        ]
        remarks += each.reading.on_gaps(f"In every row, the {each.figure.title}")
    columns.append(Column("", "Also protects", list(about.values()), prose=True))
    if any(change.interval for each in found for change in each.changes.values()):
        remarks.append(notes.BRACKETS)
    used = dict.fromkeys(each.reading.clock for each in found)
    return Table(TITLE, TITLE, "; ".join(map(clocks.describe, used)), columns, 0, remarks)


def frame(found: list[Costs]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "figure": each.figure.title,
            "clock": each.reading.clock,
            "variant": name,
            "overhead_percent": change.overhead,
            "adds_points": each.added.get(name),
            "lacks": "; ".join(each.reading.lacks),
        }
        for each in found
        for name, change in each.changes.items()
    ).round(6)
