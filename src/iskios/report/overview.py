"""The headline: each variant's geomeans beside the paper's."""

from pathlib import Path

import rich.box
import rich.table
from rich.text import Text

from iskios.report import applications, clocks, names, notes, numbers, scan, tables, views
from iskios.report.comparison import SIZE_SUITE, Comparison
from iskios.report.erim import targets
from iskios.report.manifest import on_hosts
from iskios.report.results import by_suite
from iskios.report.tables import Column, Table

_EXPECTED_SUITES = ("latency", "bandwidth")
_NOT_RUN = applications.NOT_RUN
_LONG_NAME = 28
_MOST_SUITES = 6


def headline(run_dir: Path | str, baseline: str = "vanilla") -> rich.table.Table:
    """The run's geomeans and verdicts for a terminal. Writes nothing."""
    # The claims import this package.
    from iskios.report import verdicts
    from iskios.report.run import open_run

    run = open_run(Path(run_dir), baseline)
    tally = Text(verdicts.tally(run.verdicts), style="bold")
    if not (
        overview := lay_out_overview(run.comparisons)
        if run.comparisons
        else targets.lay_out(run.erim)
    ):
        nothing = rich.table.Table.grid()
        nothing.add_row(f"Benchmarks: {_NOT_RUN}.")
        nothing.add_row(tally)
        return nothing
    shown = [baseline, *overview.columns[0].cells] if run.comparisons else []
    unscanned = scan.on_unscanned(shown, run.manifest)
    remarks = [overview.clock, *on_hosts(run.manifest), *overview.notes, *unscanned]
    # Text objects, unlike strings, are never read as Rich markup.
    table = rich.table.Table(
        title=Text(overview.title, style="bold"),
        caption=Text("\n".join(["", *remarks, "", ""])) + tally,
        title_justify="left",
        caption_justify="left",
        box=rich.box.SIMPLE_HEAD,
        min_width=72,
        show_edge=False,
        padding=(0, 0, 0, 1),
        pad_edge=False,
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


def leading(comparisons: list[Comparison]) -> list[Comparison]:
    """Each timed suite on its headline clock."""
    firsts = (group[0] for suite, group in by_suite(comparisons).items() if suite != SIZE_SUITE)
    # A rival's tables only repeat some rows of those suites.
    return [each for each in firsts if not each.source.rival]


def lay_out_overview(comparisons: list[Comparison]) -> Table:
    """One row per variant, and for each timed suite the geomean on its headline clock."""
    timed, measured = leading(comparisons), [c for c in comparisons if not c.source.rival]
    shown = {each.suite: each for each in timed[:_MOST_SUITES]}
    others = list(dict.fromkeys(variant for each in measured for variant in each.others))
    variants = others[: views.MOST_ROWS]
    baseline = comparisons[0].baseline

    columns = [Column("", "Variant", variants)]
    remarks = [] if variants else [f"Only {baseline} was run, so there is nothing to compare."]
    if len(shown) < len(timed) or len(variants) < len(others):
        remarks.append(
            f"This shows {len(shown)} of {len(timed):,} suites and {len(variants)} of "
            f"{len(others):,} variants. {names.SUMMARY_FILE} has them all."
        )
    for suite in dict.fromkeys([*_EXPECTED_SUITES, *shown]):
        if comparison := shown.get(suite):
            present = [variant for variant in variants if variant in comparison.others]
            columns += _suite_columns(comparison, variants)
            remarks += notes.on_geomeans(comparison, present) + _on_same_rows(comparison)
            remarks += notes.on_imports(comparison)
        else:
            columns.append(Column(suite, "", [_NOT_RUN] * len(variants)))
    if any(" [" in cell for column in columns[1:] for cell in column.cells):
        remarks.append(notes.BRACKETS)
    if any(column.from_paper for column in columns):
        year = comparisons[0].source.year
        remarks.append(f"Columns marked paper are the {year} paper's own, measured on hardware.")
    if any(each.paper and each.paper.has_own_formula for each in shown.values()):
        remarks.append(
            "Every geomean here is that of 1 + overhead, and the paper's are taken from its rows. "
            "The numbered tables also have them by the paper's own formula."
        )
    for rival in dict.fromkeys(each.source.rival for each in comparisons if each.source.rival):
        remarks.append(f"{rival}'s tables have its averages, beside those of its paper.")
    remarks += map(scan.on_cost, scan.scan_costs(timed))
    used = dict.fromkeys(each.clock for each in shown.values() or comparisons)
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


def _on_same_rows(comparison: Comparison) -> list[str]:
    """The printed geomeans are over more rows than ours, wherever ours lack some."""
    if not (paper := comparison.paper):
        return []
    geomeans = [
        f"{numbers.percent(paper.geomean_of_rows(variant, rows))} for {variant}"
        for variant in paper.geomeans
        if variant in comparison.others
        and 0 < len(rows := notes.shared_rows(comparison, variant)) < len(paper.labels)
    ]
    opening = f"Over the same rows as ours, the paper's {comparison.suite} geomeans are"
    return [f"{opening} {', '.join(geomeans)}."] if geomeans else []
