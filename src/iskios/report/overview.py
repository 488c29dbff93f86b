"""The headline: each variant's latency and bandwidth geomeans beside the paper's."""

from pathlib import Path

import rich.box
import rich.table
from rich.text import Text

from iskios.report import clocks, notes, scan, tables
from iskios.report.comparison import SIZE_SUITE, Comparison
from iskios.report.manifest import read_manifest
from iskios.report.results import by_suite, load_comparisons
from iskios.report.tables import Column, Table

_EXPECTED_SUITES = ("latency", "bandwidth")
_NOT_RUN = "not run"
_LONG_NAME = 28


def headline(run_dir: Path | str, baseline: str = "vanilla") -> rich.table.Table:
    """The run's geomeans for a terminal. Writes nothing."""
    if not (comparisons := load_comparisons(Path(run_dir), baseline)):
        nothing = rich.table.Table.grid()
        nothing.add_row(f"Benchmarks: {_NOT_RUN}.")
        return nothing
    overview = lay_out_overview(comparisons)
    variants = [baseline, *overview.columns[0].cells]
    unscanned = scan.on_unscanned(variants, read_manifest(Path(run_dir)))
    # Text objects, unlike strings, are never read as Rich markup.
    table = rich.table.Table(
        title=Text(overview.title, style="bold"),
        caption=Text("\n".join([overview.clock, *overview.notes, *unscanned])),
        title_justify="left",
        caption_justify="left",
        box=rich.box.SIMPLE_HEAD,
        min_width=72,
    )
    for index, column in enumerate(overview.columns):
        table.add_column(
            Text(f"{column.group}\n{column.label}"),
            justify="right" if index else "left",
            style="italic" if column.from_paper else None,
            overflow="fold",
            no_wrap=not index and max(map(len, column.cells), default=0) <= _LONG_NAME,
        )
    for variant, *cells in overview.rows:
        # An interval goes under its overhead, to fit 80 columns.
        table.add_row(Text(variant), *(Text(cell.replace(" [", "\n[")) for cell in cells))
    return table


def lay_out_overview(comparisons: list[Comparison]) -> Table:
    """One row per variant, and for each timed suite the geomean on its headline clock."""
    leading = {suite: group[0] for suite, group in by_suite(comparisons).items()}
    leading.pop(SIZE_SUITE, None)
    variants = list(dict.fromkeys(variant for each in comparisons for variant in each.others))
    baseline = comparisons[0].baseline

    columns = [Column("", "Variant", variants)]
    remarks = [] if variants else [f"Only {baseline} was run, so there is nothing to compare."]
    for suite in dict.fromkeys([*_EXPECTED_SUITES, *leading]):
        if suite in leading:
            columns += _suite_columns(leading[suite], variants)
            remarks += notes.on_geomeans(leading[suite])
        else:
            columns.append(Column(suite, "", [_NOT_RUN] * len(variants)))
    if any(geomean.interval for each in leading.values() for geomean in each.geomeans.values()):
        remarks.append(notes.BRACKETS)
    if any(column.from_paper for column in columns):
        remarks.append("Columns marked paper are the 2021 paper's own, measured on hardware.")
    remarks += map(scan.on_cost, scan.scan_costs(leading.values()))
    used = dict.fromkeys(each.clock for each in leading.values() or comparisons)
    title = f"Geomean overhead over {baseline}"
    return Table(
        title=title,
        subject=title,
        clock="; ".join(map(clocks.describe, used)),
        columns=columns,
        footer_rows=0,
        notes=remarks,
    )


def _suite_columns(comparison: Comparison, variants: list[str]) -> list[Column]:
    ours = [
        tables.our_geomean(comparison, variant) if variant in comparison.others else _NOT_RUN
        for variant in variants
    ]
    columns = [Column(comparison.suite, comparison.clock, ours)]
    if comparison.paper:
        papers = [tables.paper_geomean(comparison, variant) for variant in variants]
        columns.append(Column(comparison.suite, "paper", papers, from_paper=True))
    return columns
