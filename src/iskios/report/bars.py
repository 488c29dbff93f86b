"""What a figure shows, as numbers and sentences. plots/figures.py draws it.

As in the paper, a bar is as high as x/base, and its error bar is the standard deviation over base.
Where a suite mixes directions a bar is 1 + overhead, so that up is worse in every row.
"""

import math
from dataclasses import dataclass

from iskios.report import applications, clocks, names, notes
from iskios.report.comparison import Comparison
from iskios.report.intervals import CONFIDENCE
from iskios.report.paper import PaperTable
from iskios.report.views import View

NO_VALUE = "×"  # noqa: RUF001 (a cross, not the letter)
ROUNDED = "≈"


@dataclass(frozen=True)
class Bar:
    height: float | None = None
    error: tuple[float, float] | None = None  # The two ends.
    mark: str = ""


@dataclass(frozen=True)
class Panel:
    """For each variant, a bar for each benchmark and then for the geomean."""

    title: str
    bars: dict[str, list[Bar]]

    @property
    def has_errors(self) -> bool:
        return any(bar.error for bars in self.bars.values() for bar in bars)


@dataclass(frozen=True)
class Chart:
    """Our panel comes first, then the paper's if it printed any of these numbers."""

    title: str
    quantity: str
    labels: list[str]
    legend: list[str]
    panels: list[Panel]
    notes: list[str]


def chart(view: View) -> Chart:
    comparison = view.comparison
    directions = {benchmark.better for benchmark in comparison.benchmarks.values()} - {None}
    sign = -1 if directions == {"higher"} else 1
    ours = {variant: _our_bars(view, variant, sign) for variant in view.variants}
    panels = [Panel(f"This run. {clocks.describe(comparison.clock)}", ours)]
    remarks = [
        *view.cuts,
        *notes.on_geomeans(comparison, view.variants),
        *_on_ours(view, panels[0]),
    ]

    if table := notes.counterpart(comparison):
        papers = {variant: _paper_bars(view, table, variant, sign) for variant in view.variants}
        if any(bar.height is not None for bars in papers.values() for bar in bars):
            panels.append(Panel("The paper. Time on its authors' hardware", papers))
            remarks += _on_papers(view, table, panels[1])
        remarks += notes.on_quoted(view) + notes.on_own_formula(view)

    quantity = "1 + overhead" if len(directions) > 1 else "normalised"
    relation = "over" if len(directions) > 1 else "to"
    baseline = names.shortened(comparison.baseline, 16)
    better = "higher" if sign < 0 else "lower"
    return Chart(
        title=view.title("figure"),
        quantity=f"{quantity} {relation} {baseline}\n({better} is better)",
        labels=[*(names.label(comparison.suite, name) for name in view.benchmarks), "geomean"],
        legend=[
            variant + notes.gap_mark(comparison, variant) + notes.misprint_mark(comparison, variant)
            for variant in view.variants
        ],
        panels=panels,
        notes=remarks,
    )


def _bar(overhead: float | None, sign: int, spread: float | None = None, mark: str = "") -> Bar:
    if overhead is None or not math.isfinite(overhead):
        return Bar(mark=NO_VALUE)
    height = 1 + sign * overhead / 100
    has_spread = spread and math.isfinite(spread)
    return Bar(height, (height - spread, height + spread) if spread and has_spread else None, mark)


def _our_bars(view: View, variant: str, sign: int) -> list[Bar]:
    comparison, bars = view.comparison, []
    for name in view.benchmarks:
        sd = comparison.results[name, variant].sd
        base = comparison.results[name, comparison.baseline].mean
        spread = sd / base if sd and base else None
        bars.append(_bar(comparison.changes[name, variant].overhead, sign, spread))
    geomean = comparison.geomeans[variant]
    total = _bar(geomean.overhead, sign)
    if geomean.interval and total.height is not None:
        low, high = sorted(1 + sign * bound / 100 for bound in geomean.interval)
        total = Bar(total.height, (low, high))
    return [*bars, total]


def _paper_bars(view: View, table: PaperTable, variant: str, sign: int) -> list[Bar]:
    if variant not in table.rows:
        return _quoted_bars(view, table, variant, sign)
    bars = []
    for name in view.benchmarks:
        if row := table.rows[variant].get(name):
            spread = (row.sd or 0) / (table.rows[table.baseline][name].mean or 1)
            bars.append(_bar(row.overhead_percent, sign, spread))
        else:
            bars.append(Bar())
    geomean = table.comparable_geomean(variant)
    if _lacks_paper_rows(view.comparison, table, variant):
        geomean = table.geomean_of_rows(variant, notes.shared_rows(view.comparison, variant))
    return [*bars, _bar(geomean, sign)]


def _quoted_bars(view: View, table: PaperTable, variant: str, sign: int) -> list[Bar]:
    quoted = table.quoted.get(variant)
    if quoted is None or not quoted.sign_is_known:
        return [Bar()] * (len(view.benchmarks) + 1)
    bars = [
        _bar(quoted.maximum, sign, mark=ROUNDED) if name == quoted.maximum_at else Bar()
        for name in view.benchmarks
    ]
    return [*bars, Bar() if table.has_own_formula else _bar(quoted.geomean, sign, mark=ROUNDED)]


def _lacks_paper_rows(comparison: Comparison, table: PaperTable, variant: str) -> bool:
    return 0 < len(notes.shared_rows(comparison, variant)) < len(table.labels)


def _on_ours(view: View, panel: Panel) -> list[str]:
    comparison = view.comparison
    remarks = applications.on_origin(comparison) + notes.on_hosts(comparison)
    if figure := comparison.source.breakdowns.get(view.number):
        expected = figure.variants
    else:
        expected = list(comparison.paper.geomeans) if comparison.paper and view.number else []
    if absent := [variant for variant in expected if variant not in comparison.variants]:
        remarks.append(f"In the paper's figure, but not run here: {', '.join(absent)}.")
    if any(bar.height is None for bars in panel.bars.values() for bar in bars):
        remarks.append(f"{NO_VALUE} stands where there is no value.")
    if panel.has_errors:
        remarks.append(
            "Our error bars are one standard deviation over the baseline's mean; the geomean's "
            f"is its {CONFIDENCE:.0%} confidence interval."
        )
    else:
        remarks.append("Our values have no spread, so they have no error bars.")
    return remarks


def _on_papers(view: View, table: PaperTable, panel: Panel) -> list[str]:
    printed = [variant for variant in view.variants if variant in table.rows]
    remarks = [f"The paper measured {view.comparison.source.platform}."]
    if printed:
        errors = ", with one standard deviation as error bars" if panel.has_errors else ""
        remarks.append(f"Its bars are redrawn from its Table {table.number}{errors}.")
    if any(_lacks_paper_rows(view.comparison, table, variant) for variant in printed):
        remarks.append("Its geomeans from that table are taken over the same rows as ours.")
    if any(bar.mark == ROUNDED for bars in panel.bars.values() for bar in bars):
        remarks.append(f"{ROUNDED} marks a rounded figure from its text.")
    if silent := [v for v in view.variants if v not in table.rows and v not in table.quoted]:
        remarks.append(f"It prints no numbers for {', '.join(silent)}.")
    return [" ".join(remarks)]
