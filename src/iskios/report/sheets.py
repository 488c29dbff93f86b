"""Every table of a run, with the name of its files and the data for its CSV."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from iskios.report import (
    compatibility,
    earlier_paper,
    footprints,
    frames,
    markup,
    names,
    overview,
    protection,
    range_check_tables,
    rival_tables,
    rivals,
    scan,
    syscalls,
    tables,
    verdicts,
    views,
)
from iskios.report.erim import all_tables as erim_tables
from iskios.report.erim import paper as erim_paper
from iskios.report.run import Run
from iskios.report.tables import Table
from iskios.report.tuning import optimisations, options, target_table, targets
from iskios.report.tuning.plan import load_plan


@dataclass(frozen=True)
class Sheet:
    """The CSV is made on demand and in pieces, since it may have a million rows."""

    stem: str
    table: Table
    csv: Callable[[], Iterable[str]]
    markdown: str
    latex: str
    rival: str = ""
    """Its name, if this table belongs to another paper than the report's own."""


def sheets(run: Run) -> dict[str, Sheet]:
    """By stem: the verdicts and the overview, the paper's tables by number, then the others."""
    numbered = sorted([*_measured(run), *_traced(run)], key=_paper_order)
    return {sheet.stem: sheet for sheet in (*_opening(run), *numbered, *_closing(run))}


def _sheet(stem: str, table: Table, csv: Callable[[], Iterable[str]]) -> Sheet:
    return Sheet(stem, table, csv, markup.to_markdown(table), markup.to_latex(table))


def _whole(frame: pd.DataFrame) -> list[str]:
    return [frames.to_csv(frame)]


def _paper_order(sheet: Sheet) -> tuple[bool, str, str]:
    number = sheet.stem.partition("-")[0].removeprefix("table")
    return not number, sheet.rival, number


def _opening(run: Run) -> Iterator[Sheet]:
    table = verdicts.lay_out(run.verdicts)
    yield _sheet(names.CLAIMS_STEM, table, partial(_whole, verdicts.frame(run.verdicts)))
    if run.comparisons:
        geomeans = overview.lay_out_overview(run.comparisons)
        leading = overview.leading(run.comparisons)
        yield _sheet(names.OVERVIEW_STEM, geomeans, partial(frames.geomeans_csv, leading))


def _measured(run: Run) -> Iterator[Sheet]:
    for view in views.of_tables(run.comparisons):
        rival, paper = view.comparison.source.rival, view.comparison.counterpart
        table = rival_tables.lay_out(view, paper) if rival and paper else tables.lay_out(view)
        sheet = _sheet(view.stem("table"), table, partial(frames.table_csv, view))
        yield replace(sheet, rival=rival)


def _traced(run: Run) -> Iterator[Sheet]:
    if run.comparisons and not run.comparisons[0].source.syscalls:
        return
    for trace in syscalls.traces(run.syscalls, run.comparisons):
        csv = partial(_whole, syscalls.frame(trace))
        yield _sheet(trace.stem, syscalls.lay_out(trace), csv)


def _tuning(run: Run) -> Iterator[Sheet]:
    plan = load_plan()
    if outcomes := targets.judge(plan, run.comparisons, run.footprints):
        csv = partial(_whole, target_table.frame(outcomes))
        yield _sheet(names.TARGETS_STEM, target_table.lay_out(plan, outcomes), csv)
    if gains := optimisations.gains(plan, run.comparisons):
        csv = partial(_whole, optimisations.frame(gains))
        yield _sheet(names.OPTIMISATIONS_STEM, optimisations.lay_out(plan, gains), csv)
    if costs := options.costs(plan, run.comparisons):
        csv = partial(_whole, options.frame(costs))
        yield _sheet(names.OPTIONS_STEM, options.lay_out(plan, costs), csv)


def _beside_rivals(run: Run) -> Iterator[Sheet]:
    plan = rivals.load_plan()
    if not (variants := plan.compared(run.variants)):
        return
    if run.comparisons:
        costs = rivals.costs(plan, variants, run.comparisons)
        csv = partial(_whole, rivals.costs_frame(costs))
        yield _sheet(names.RIVAL_COSTS_STEM, rivals.lay_out_costs(plan, variants, costs), csv)
    if checks := run.checks:
        csv = partial(_whole, rivals.stops_frame(plan, variants, checks))
        yield _sheet(names.RIVAL_STOPS_STEM, rivals.lay_out_stops(plan, variants, checks), csv)


def _range_checks(run: Run) -> Iterator[Sheet]:
    if kernels := run.read_counts:
        csv = partial(_whole, range_check_tables.levels_frame(kernels))
        yield _sheet(names.LEVELS_STEM, range_check_tables.lay_out_levels(kernels), csv)
        csv = partial(_whole, range_check_tables.counts_frame(kernels))
        yield _sheet(names.READ_COUNTS_STEM, range_check_tables.lay_out_counts(kernels), csv)


def _earlier(run: Run) -> Iterator[Sheet]:
    for stem, view in run.earlier.views("table").items():
        table = tables.lay_out(view)
        table = replace(table, title=earlier_paper.titled(table.title))
        sheet = _sheet(stem, table, partial(frames.table_csv, view))
        yield replace(sheet, rival=str(earlier_paper.paper().year))


def _erim(run: Run) -> Iterator[Sheet]:
    for stem, table in erim_tables.by_stem(run.erim):
        sheet = _sheet(stem, table, partial(_whole, erim_tables.frame(table)))
        yield replace(sheet, rival=erim_paper.NAME)


def _closing(run: Run) -> Iterator[Sheet]:
    yield from _earlier(run)
    yield from _erim(run)
    yield from _beside_rivals(run)
    yield from _range_checks(run)
    yield from _tuning(run)
    if run.footprints:
        csv = partial(_whole, footprints.frame(run.footprints))
        yield _sheet(names.FOOTPRINTS_STEM, footprints.lay_out(run.footprints), csv)
    if costs := scan.scan_costs(run.comparisons):
        csv = partial(_whole, scan.cost_frame(costs))
        yield _sheet(names.SCAN_COST_STEM, scan.lay_out_costs(costs), csv)
    if summaries := run.compatibility:
        csv = partial(_whole, compatibility.frame(summaries))
        yield _sheet(names.COMPATIBILITY_STEM, compatibility.lay_out(summaries), csv)
    if checks := run.checks:
        yield Sheet(
            names.CHECKS_STEM,
            protection.lay_out_matrix(checks),
            partial(_whole, protection.matrix_frame(checks)),
            protection.to_markdown(checks),
            protection.to_latex(checks),
        )
