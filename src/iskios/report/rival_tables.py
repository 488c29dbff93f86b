"""Lay out kR^X's own tables, which end in an arithmetic mean and a maximum."""

from iskios.report import applications, clocks, names, notes, numbers, tables
from iskios.report.comparison import Comparison
from iskios.report.paper import PaperTable
from iskios.report.tables import Column, Table
from iskios.report.views import View

_ON_AVERAGES = (
    "Average is the arithmetic mean of the overheads, as in the paper. Only the geomean, which is "
    "that of 1 + overhead, can be held against another paper's."
)
_WITHOUT_CELLS = (
    "Our copy of the paper lacks this table's cells. The rows are those that its text names, and "
    "the text gives no figure where the rows marked paper read n/a."
)


def lay_out(view: View, paper: PaperTable) -> Table:
    """Every column of the paper, run or not. Its figures stand beside ours or, if few, below."""
    comparison, rows = view.comparison, list(paper.labels)
    footer = ["Average", "Maximum", "Geomean overhead"]
    footer += [] if paper.rows else ["Average, paper", "Maximum, paper"]
    means = [_baseline_mean(comparison, name) for name in rows]
    columns = [
        Column("", "Benchmark", [*paper.labels.values(), *footer]),
        Column(comparison.baseline, "mean", means + [""] * len(footer)),
    ]
    for variant in paper.columns:
        ours, printed = _ours(comparison, variant, rows), _printed(comparison, paper, variant)
        if paper.rows:
            cells = [numbers.percent(paper.rows[variant][name].overhead_percent) for name in rows]
            cells += [*printed, numbers.percent(paper.geomean_of_rows(variant))]
            columns += [
                Column(variant, "overhead", ours),
                Column(variant, "paper", cells, from_paper=True),
            ]
        else:
            columns.append(Column(variant, "overhead", ours + printed))
    remarks = [_ON_AVERAGES, *notes.on_table(view)]
    if paper.rows:
        remarks.append("The paper's ~0 stands as 0. Its maxima and geomeans are from its rows.")
    else:
        remarks.append(_WITHOUT_CELLS)
    return Table(
        title=names.of_rival(comparison.source, view.title("table")),
        subject=f"{comparison.source.rival}: {view.subject}",
        clock=clocks.describe(comparison.clock),
        columns=columns,
        footer_rows=len(footer),
        notes=remarks,
    )


def _baseline_mean(comparison: Comparison, benchmark: str) -> str:
    mean = tables.our_mean(comparison, benchmark, comparison.baseline)
    known = comparison.benchmarks.get(benchmark)
    has_value = known and comparison.results[benchmark, comparison.baseline].samples
    return f"{mean} {numbers.unit(known.unit)}" if known and has_value else mean


def _ours(comparison: Comparison, variant: str, rows: list[str]) -> list[str]:
    """The overheads, then the three totals."""
    if variant not in comparison.others:
        return [applications.NOT_RUN] * (len(rows) + 3)
    mark = notes.gap_mark(comparison, variant)
    return [
        *(_our_cell(comparison, name, variant) for name in rows),
        numbers.percent(comparison.geomean_by("krx", variant)) + mark,
        numbers.percent(comparison.maximum(variant)) + mark,
        tables.our_geomean(comparison, variant),
    ]


def _our_cell(comparison: Comparison, benchmark: str, variant: str) -> str:
    if benchmark not in comparison.benchmarks:
        return applications.NOT_RUN
    result = comparison.results[benchmark, variant]
    change = comparison.changes[benchmark, variant]
    return numbers.overhead(change) if result.samples else result.status


def _printed(comparison: Comparison, paper: PaperTable, variant: str) -> list[str]:
    mark = notes.misprint_mark(comparison, variant) if variant in comparison.others else ""
    return [
        numbers.percent(paper.geomeans.get(variant)) + mark,
        numbers.percent(paper.maximum(variant)),
    ]
