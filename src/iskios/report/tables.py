"""Lay a comparison out as a table of plain text, ready for any markup."""

from dataclasses import dataclass
from itertools import groupby

from iskios.report import clocks, names, notes, numbers
from iskios.report.comparison import SIZE_SUITE, Comparison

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


def lay_out(comparison: Comparison) -> Table:
    """Follow the paper: variants are the rows of the size table, and the columns of the others."""
    if comparison.suite == SIZE_SUITE:
        columns, footer = _size_columns(comparison), []
    else:
        footer = ["Geomean overhead"] + ["Geomean slowdown"] * comparison.has_higher_is_better
        columns = _benchmark_columns(comparison, footer)
    return Table(
        title=names.table_title(comparison),
        subject=names.subject(comparison),
        clock=clocks.describe(comparison.clock),
        columns=columns,
        footer_rows=len(footer),
        notes=notes.on_table(comparison),
    )


def our_geomean(comparison: Comparison, variant: str) -> str:
    """The geomean overhead, marked if it lacks rows."""
    return numbers.overhead(comparison.geomeans[variant]) + notes.gap_mark(comparison, variant)


def paper_geomean(comparison: Comparison, variant: str) -> str:
    """The paper's printed geomean, marked if its rows give another."""
    mark = notes.misprint_mark(comparison, variant)
    return numbers.percent(comparison.paper_geomean(variant)) + mark


def _benchmark_columns(comparison: Comparison, footer: list[str]) -> list[Column]:
    benchmarks, paper = comparison.benchmarks, comparison.paper
    units = {numbers.unit(benchmark.unit) for benchmark in benchmarks.values()} - {""}
    shared_unit = units.pop() if len(units) == 1 else None
    labels = [
        each.label if shared_unit or not each.unit else f"{each.label} ({numbers.unit(each.unit)})"
        for each in benchmarks.values()
    ]
    blank = [""] * len(footer)

    columns = [Column("", "Benchmark", labels + footer)]
    for variant in comparison.variants:
        means = [numbers.mean(comparison.results[name, variant]) for name in benchmarks]
        columns.append(Column(variant, shared_unit or "mean", means + blank))
        if variant == comparison.baseline:
            if paper:
                cells = [_paper_mean(comparison, name, variant) for name in benchmarks]
                columns.append(Column(variant, "paper", cells + blank, from_paper=True))
            continue

        slowdown = numbers.percent(comparison.geomeans[variant].slowdown)
        totals = [our_geomean(comparison, variant), slowdown + notes.gap_mark(comparison, variant)]
        cells = [numbers.overhead(comparison.changes[name, variant]) for name in benchmarks]
        columns.append(Column(variant, "overhead", cells + totals[: len(footer)]))
        if paper and variant in paper.rows:
            slowdown = numbers.percent(paper.slowdown_geomean(variant))
            totals = [paper_geomean(comparison, variant), slowdown]
            cells = [_paper_overhead(comparison, name, variant) for name in benchmarks]
            columns.append(Column(variant, "paper", cells + totals[: len(footer)], from_paper=True))
    return columns


def _size_columns(comparison: Comparison) -> list[Column]:
    columns = [Column("", "Kernel", comparison.variants)]
    for name, benchmark in comparison.benchmarks.items():
        group = _SIZE_LABELS.get(name, benchmark.label)
        sizes = [numbers.mean(comparison.results[name, each]) for each in comparison.variants]
        overheads = [numbers.overhead(comparison.changes[name, each]) for each in comparison.others]
        columns += [
            Column(group, benchmark.unit or "size", sizes),
            Column(group, "overhead", ["", *overheads]),
        ]
        if comparison.paper_row(name, comparison.baseline):
            sizes = [_paper_mean(comparison, name, each) for each in comparison.variants]
            overheads = [_paper_overhead(comparison, name, each) for each in comparison.others]
            columns += [
                Column(group, "paper size", sizes, from_paper=True),
                Column(group, "paper overhead", ["", *overheads], from_paper=True),
            ]
    return columns


def _paper_mean(comparison: Comparison, benchmark: str, variant: str) -> str:
    row = comparison.paper_row(benchmark, variant)
    return f"{row.mean:,.2f} {numbers.unit(row.unit)}" if row else numbers.ABSENT


def _paper_overhead(comparison: Comparison, benchmark: str, variant: str) -> str:
    row = comparison.paper_row(benchmark, variant)
    return numbers.percent(row.overhead_percent if row else None)
