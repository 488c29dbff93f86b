"""What each optimisation buys: the tuned kernel beside the variant that lacks only it."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from iskios.report import clocks, notes, numbers
from iskios.report.applications import NOT_RUN
from iskios.report.comparison import Change, Comparison
from iskios.report.tables import Column, Table
from iskios.report.tuning import readings
from iskios.report.tuning.plan import Figure, Plan
from iskios.report.tuning.readings import Reading

TITLE = "What each optimisation buys"


@dataclass(frozen=True)
class Pair:
    """A row of the table."""

    variant: str
    over: str
    about: str
    lacks_one: bool = False


@dataclass(frozen=True)
class Gains:
    """One figure, for each pair that was measured."""

    figure: Figure
    reading: Reading
    changes: dict[Pair, Change]
    bought: dict[Pair, float]


def _pairs(plan: Plan) -> Iterator[Pair]:
    yield Pair(plan.tuned, plan.baseline, "every optimisation")
    for variant, lacking in plan.optimisations.items():
        yield Pair(variant, plan.baseline, f"without {lacking}", lacks_one=True)
    for variant, about in plan.controls.items():
        yield Pair(variant, plan.baseline, about)
        yield Pair(plan.tuned, variant, "the protections alone")


def gains(plan: Plan, comparisons: list[Comparison]) -> list[Gains]:
    """Empty unless the run has the tuned kernel, the baseline and a variant to set beside them."""
    needed, further = {plan.tuned, plan.baseline}, {*plan.optimisations, *plan.controls}
    found = []
    for figure in plan.figures:
        present = further & readings.measured_variants(figure, comparisons)
        if present and (reading := readings.read(figure, comparisons, needed | present)):
            changes = {
                pair: reading.change(pair.variant, pair.over)
                for pair in _pairs(plan)
                if {pair.variant, pair.over} <= needed | present
            }
            with_all = reading.change(plan.tuned, plan.baseline).overhead
            bought = {
                pair: change.overhead - with_all
                for pair, change in changes.items()
                if pair.lacks_one and change.overhead is not None and with_all is not None
            }
            found.append(Gains(figure, reading, changes, bought))
    return found


def lay_out(plan: Plan, found: list[Gains]) -> Table:
    pairs = list(_pairs(plan))
    kernels = [p.variant + ("" if p.over == plan.baseline else f" over {p.over}") for p in pairs]
    columns = [Column("", "Kernel", kernels)]
    remarks = [
        f"Overheads are over {plan.baseline}, unless the row names another kernel. What an "
        f"optimisation buys is the overhead without it, less that of {plan.tuned}; a negative "
        "figure is a cost. Optimisations overlap, so the figures do not add up."
    ]
    for each in found:
        group, mark = f"{each.figure.title} ({each.reading.clock})", each.reading.mark
        overheads = {pair: numbers.overhead(c) + mark for pair, c in each.changes.items()}
        bought = {pair: numbers.points(points) for pair, points in each.bought.items()}
        columns += [
            Column(group, "overhead", [overheads.get(pair, NOT_RUN) for pair in pairs]),
            Column(group, "buys", [bought.get(pair, "") for pair in pairs]),
        ]
        remarks += each.reading.on_gaps(f"In every row, the {each.figure.title}")
    columns.append(Column("", "Shows", [pair.about for pair in pairs], prose=True))
    if any(change.interval for each in found for change in each.changes.values()):
        remarks.append(notes.BRACKETS)
    used = dict.fromkeys(each.reading.clock for each in found)
    return Table(TITLE, TITLE, "; ".join(map(clocks.describe, used)), columns, 0, remarks)


def frame(found: list[Gains]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "figure": each.figure.title,
            "clock": each.reading.clock,
            "variant": pair.variant,
            "over": pair.over,
            "overhead_percent": change.overhead,
            "buys_points": each.bought.get(pair),
            "lacks": "; ".join(each.reading.lacks),
        }
        for each in found
        for pair, change in each.changes.items()
    ).round(6)
