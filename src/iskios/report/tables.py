"""Lay a comparison out as a table of plain text, ready for any markup."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from iskios.report import applications, clocks, names, notes, numbers, views
from iskios.report.comparison import SIZE_SUITE, Comparison
from iskios.report.paper import PaperTable
from iskios.report.views import View

_SIZE_LABELS = {"functions": "sum of function sizes"}


@dataclass(frozen=True)
class Column:
    """A column under two lines of heading. Neighbours with one `group` share the upper line."""

    group: str
    label: str
    cells: list[str]
    from_paper: bool = False
    prose: bool = False


@dataclass(frozen=True)
class Table:
    """The first column names the rows. The last `footer_rows` rows are geomeans."""

    title: str
    subject: str  # The title without the paper's number.
    clock: str
    columns: list[Column]
    footer_rows: int
    notes: list[str]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each upper heading with the number of columns that it spans."""
        runs = groupby(column.group for column in self.columns)
        return [(group, len(list(members))) for group, members in runs]


class _Total(NamedTuple):
    """A row of the footer."""

    is_slowdown: bool
    over_shared_rows: bool
    is_by_own_formula: bool = False

    @property
    def label(self) -> str:
        if self.is_by_own_formula:
            return "Geomean of the percentages"
        quantity = "slowdown" if self.is_slowdown else "overhead"
        return f"Geomean {quantity}" + (", same rows" if self.over_shared_rows else "")


def lay_out(shown: Comparison | View) -> Table:
    """Follow the paper: variants are the rows of the size table, and the columns of the others."""
    view = shown if isinstance(shown, View) else views.whole(shown)
    if view.comparison.suite == SIZE_SUITE:
        columns, footer = _size_columns(view), []
    else:
        footer = _footer(view)
        columns = _benchmark_columns(view, footer)
    return Table(
        title=view.title("table"),
        subject=view.subject,
        clock=clocks.describe(view.comparison.clock),
        columns=columns,
        footer_rows=len(footer),
        notes=notes.on_table(view, same_rows=any(total.over_shared_rows for total in footer)),
    )


def our_geomean(comparison: Comparison, variant: str) -> str:
    """The geomean overhead, marked if it lacks rows."""
    return numbers.overhead(comparison.geomeans[variant]) + notes.gap_mark(comparison, variant)


def paper_geomean(comparison: Comparison, variant: str) -> str:
    """The paper's printed geomean, marked if its rows give another."""
    is_printed = comparison.paper and not comparison.paper.has_own_formula
    mark = notes.misprint_mark(comparison, variant) if is_printed else ""
    return numbers.percent(comparison.paper_geomean(variant)) + mark


def _footer(view: View) -> list[_Total]:
    """Where our rows are not the paper's, the geomeans come again over those that both have."""
    comparison, paper = view.comparison, view.comparison.paper
    slowdowns = [False, True] if comparison.has_higher_is_better else [False]
    differs = paper is not None and any(
        not len(paper.labels) == len(notes.shared_rows(comparison, variant)) == geomean.count
        for variant in view.variants
        if variant in paper.rows and (geomean := comparison.geomeans[variant]).count
    )
    totals = [_Total(slow, shared) for shared in (False, True)[: 1 + differs] for slow in slowdowns]
    if (table := notes.counterpart(comparison)) and table.has_own_formula:
        totals.append(_Total(False, False, is_by_own_formula=True))
    return totals


def _our_total(comparison: Comparison, variant: str, total: _Total) -> str:
    change, mark = comparison.geomeans[variant], notes.gap_mark(comparison, variant)
    if total.is_by_own_formula and comparison.counterpart:
        return (
            numbers.percent(comparison.geomean_by(comparison.counterpart.formula, variant)) + mark
        )
    if total.over_shared_rows:
        change, mark = comparison.change(notes.shared_rows(comparison, variant), variant), ""
    text = numbers.percent(change.slowdown) if total.is_slowdown else numbers.overhead(change)
    return text + mark


def _paper_total(comparison: Comparison, paper: PaperTable, variant: str, total: _Total) -> str:
    if total.is_by_own_formula:
        return numbers.percent(paper.geomeans[variant]) + notes.misprint_mark(comparison, variant)
    among = notes.shared_rows(comparison, variant) if total.over_shared_rows else None
    if total.is_slowdown:
        return numbers.percent(paper.slowdown_geomean(variant, among))
    if among is None:
        return paper_geomean(comparison, variant)
    return numbers.percent(paper.geomean_of_rows(variant, among))


def _benchmark_columns(view: View, footer: list[_Total]) -> list[Column]:
    comparison, rows, paper = view.comparison, view.benchmarks, view.comparison.paper
    known = comparison.benchmarks
    units = {name: numbers.unit(known[name].unit) if name in known else "" for name in rows}
    distinct = set(units.values()) - {""}
    shared_unit = distinct.pop() if len(distinct) == 1 else None
    labels = [
        names.label(comparison.suite, name) + (f" ({unit})" if unit and not shared_unit else "")
        for name, unit in units.items()
    ]
    blank = [""] * len(footer)

    columns = [Column("", "Benchmark", labels + [total.label for total in footer])]
    for variant in [comparison.baseline, *view.variants]:
        means = [our_mean(comparison, name, variant) for name in rows]
        columns.append(Column(variant, shared_unit or "mean", means + blank))
        if variant == comparison.baseline:
            if paper and not view.part:
                cells = [_paper_mean(comparison, name, variant) for name in rows]
                columns.append(Column(variant, "paper", cells + blank, from_paper=True))
            continue

        cells = [_our_overhead(comparison, name, variant) for name in rows]
        cells += [_our_total(comparison, variant, total) for total in footer]
        columns.append(Column(variant, "overhead", cells))
        if paper and variant in paper.rows:
            cells = [_paper_overhead(comparison, name, variant) for name in rows]
            cells += [_paper_total(comparison, paper, variant, total) for total in footer]
            columns.append(Column(variant, "paper", cells, from_paper=True))
    return columns


def _size_columns(view: View) -> list[Column]:
    comparison, kernels = view.comparison, [view.comparison.baseline, *view.variants]
    columns = [Column("", "Kernel", kernels)]
    for name in view.benchmarks:
        benchmark = comparison.benchmarks[name]
        group = _SIZE_LABELS.get(name, benchmark.label)
        sizes = [our_mean(comparison, name, each) for each in kernels]
        overheads = [_our_overhead(comparison, name, each) for each in view.variants]
        columns += [
            Column(group, benchmark.unit or "size", sizes),
            Column(group, "overhead", ["", *overheads]),
        ]
        if not view.part and comparison.paper_row(name, comparison.baseline):
            sizes = [_paper_mean(comparison, name, each) for each in kernels]
            overheads = [_paper_overhead(comparison, name, each) for each in view.variants]
            columns += [
                Column(group, "paper size", sizes, from_paper=True),
                Column(group, "paper overhead", ["", *overheads], from_paper=True),
            ]
    return columns


def our_mean(comparison: Comparison, benchmark: str, variant: str) -> str:
    if benchmark not in comparison.benchmarks:
        return applications.status(comparison.suite, benchmark)
    result = comparison.results[benchmark, variant]
    if result.mean is None:
        return applications.status(comparison.suite, benchmark, result.status)
    return numbers.mean(result, relative=comparison.suite == applications.SUITE)


def _our_overhead(comparison: Comparison, benchmark: str, variant: str) -> str:
    if benchmark not in comparison.benchmarks:
        return numbers.ABSENT
    return numbers.overhead(comparison.changes[benchmark, variant])


def _paper_mean(comparison: Comparison, benchmark: str, variant: str) -> str:
    row = comparison.paper_row(benchmark, variant)
    if row is None or row.mean is None:
        return numbers.ABSENT
    return f"{row.mean:,.{0 if row.mean.is_integer() else 2}f} {numbers.unit(row.unit)}"


def _paper_overhead(comparison: Comparison, benchmark: str, variant: str) -> str:
    row = comparison.paper_row(benchmark, variant)
    return numbers.percent(row.overhead_percent if row else None)
