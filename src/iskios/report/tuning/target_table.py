"""The targets' outcomes as a table."""

import pandas as pd

from iskios.report import clocks, footprints, names, notes, numbers
from iskios.report.tables import Column, Table
from iskios.report.tuning.plan import Plan
from iskios.report.tuning.targets import BUILD_CLOCK, Outcome, Unit

_TIE = "\N{ALMOST EQUAL TO}"


def _amount(value: float | None, unit: Unit) -> str:
    if value is None:
        return footprints.NOT_MEASURED
    return {
        "percent": numbers.percent(value),
        "points": numbers.points(value),
        "KiB": f"{value:g} KiB",
        "times": f"{value:.2f} times",
    }[unit]


def _limit(outcome: Outcome) -> str:
    return numbers.ABSENT if outcome.limit is None else _amount(outcome.limit, outcome.unit)


def _measured(outcome: Outcome) -> str:
    return _amount(outcome.measured, outcome.unit) + (notes.INCOMPLETE if outcome.lacks else "")


def lay_out(plan: Plan, outcomes: list[Outcome]) -> Table:
    verdicts = [each.verdict + (f" {_TIE}" if each.is_tie else "") for each in outcomes]
    columns = [
        Column("", "Measure", [each.title for each in outcomes]),
        Column("", "Target", [each.wording for each in outcomes], prose=True),
        Column("", "Clock", [each.clock or numbers.ABSENT for each in outcomes]),
        Column("", "Limit", list(map(_limit, outcomes))),
        Column("", "Measured", list(map(_measured, outcomes))),
        Column("", "Verdict", verdicts),
    ]
    remarks = [
        f"Overheads are over {plan.baseline}. A verdict compares means, and holds only for the "
        "clock of its row."
    ]
    if any(each.is_tie for each in outcomes):
        remarks.append(
            f"{_TIE} The margin is a tie under emulation: less than {plan.ties.geomean:g} points "
            f"in a geomean, or {plan.ties.row:g} in one benchmark."
        )
    for each in outcomes:
        if each.lacks:
            remarks.append(f"{notes.INCOMPLETE} {each.title} lacks {names.listed(each.lacks)}.")
        if each.needs:
            remarks.append(f"{each.title} needs {each.needs}.")
    used = {each.clock for each in outcomes}
    described = [clocks.describe(clock) for clock in clocks.DESCRIPTIONS if clock in used]
    described += [footprints.ON_BUILD_TIME] if BUILD_CLOCK in used else []
    title = f"The targets of {plan.tuned}"
    return Table(title, title, "; ".join(described) or "No clock", columns, 0, remarks)


def frame(outcomes: list[Outcome]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "measure": each.title,
            "target": each.wording,
            "clock": each.clock,
            "unit": each.unit,
            "limit": each.limit,
            "measured": each.measured,
            "verdict": each.verdict,
            "tie": each.is_tie,
            "lacks": "; ".join(each.lacks),
        }
        for each in outcomes
    ).round(6)
