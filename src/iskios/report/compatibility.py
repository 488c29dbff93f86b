"""The counts of the compatibility suites as a table, with each difference in its notes."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

import pandas as pd

from iskios.compatibility.results import Summary
from iskios.compatibility.transcript import Outcome
from iskios.report import names
from iskios.report.tables import Column, Table

TITLE = "Compatibility with unpatched Linux"


def frame(summaries: list[Summary]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "suite": each.suite,
            "variant": each.variant,
            "host": each.host,
            **{outcome: each.counts.get(outcome, 0) for outcome in get_args(Outcome)},
            "differ by design": len(each.differences) - len(each.unexplained),
            "differ otherwise": len(each.unexplained),
        }
        for each in summaries
    )


def lay_out(summaries: list[Summary]) -> Table:
    columns = [Column("", str(n), list(map(str, cells))) for n, cells in frame(summaries).items()]
    notes = [" ".join(note.split()) for each in summaries for note in _notes(each)]
    return Table(TITLE, TITLE, "Numbers of test results", columns, 0, notes)


def _notes(summary: Summary) -> Iterator[str]:
    where = f"{summary.suite} on {summary.variant}"
    if wrong := [f"{d.test} ({d.result})" for d in summary.unexplained]:
        yield f"FAIL: {where}: no design rule explains {names.listed(wrong)}."
    if rules := Counter(d.rule for d in summary.differences if d.rule):
        yield f"{where}, by design: {names.listed([f'{r} ({n})' for r, n in rules.items()])}."
    if alone := summary.parts_without_baseline:
        yield f"{where}: no baseline ran {names.listed(alone)}."
