"""What each further protection adds to the tuned kernel."""

import pandas as pd

from iskios.report.applications import NOT_RUN
from iskios.report.comparison import Comparison
from iskios.report.tables import Column, Table
from iskios.report.tuning import figure_table, readings
from iskios.report.tuning.plan import Plan

TITLE = "What each further protection costs"


Costs = figure_table.Measured[str]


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
        if each.figure.title == budget.figure and budget.variant in each.points:
            is_met = round(each.points[budget.variant], 9) <= budget.points
            return [f"{wording}: {'met' if is_met else 'missed'} ({each.reading.clock})."]
    return [f"{wording}: {NOT_RUN}."]


def lay_out(plan: Plan, found: list[Costs]) -> Table:
    about = {plan.tuned: "", **plan.options}
    remarks = [
        f"Overheads are over {plan.baseline}. What an option adds is its overhead, less that of "
        f"{plan.tuned}.",
        *_verdicts(plan, found),
    ]
    protects = Column("", "Also protects", list(about.values()), prose=True)
    kernels = {name: name for name in about}
    return figure_table.lay_out(TITLE, kernels, found, "adds", protects, remarks)


def frame(found: list[Costs]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "figure": each.figure.title,
            "clock": each.reading.clock,
            "variant": name,
            "overhead_percent": change.overhead,
            "adds_points": each.points.get(name),
            "lacks": "; ".join(each.reading.lacks),
        }
        for each in found
        for name, change in each.changes.items()
    ).round(6)
