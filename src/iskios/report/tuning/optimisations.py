"""What each optimisation buys: the tuned kernel beside the variant that lacks only it."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from iskios.report.comparison import Comparison
from iskios.report.tables import Column, Table
from iskios.report.tuning import figure_table, readings
from iskios.report.tuning.plan import Plan

TITLE = "What each optimisation buys"


@dataclass(frozen=True)
class Pair:
    """A row of the table."""

    variant: str
    over: str
    about: str
    lacks_one: bool = False


Gains = figure_table.Measured[Pair]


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
    kernels = {
        pair: pair.variant + ("" if pair.over == plan.baseline else f" over {pair.over}")
        for pair in _pairs(plan)
    }
    remarks = [
        f"Overheads are over {plan.baseline}, unless the row names another kernel. What an "
        f"optimisation buys is the overhead without it, less that of {plan.tuned}; a negative "
        "figure is a cost. Optimisations overlap, so the figures do not add up."
    ]
    shows = Column("", "Shows", [pair.about for pair in kernels], prose=True)
    return figure_table.lay_out(TITLE, kernels, found, "buys", shows, remarks)


def frame(found: list[Gains]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "figure": each.figure.title,
            "clock": each.reading.clock,
            "variant": pair.variant,
            "over": pair.over,
            "overhead_percent": change.overhead,
            "buys_points": each.points.get(pair),
            "lacks": "; ".join(each.reading.lacks),
        }
        for each in found
        for pair, change in each.changes.items()
    ).round(6)
