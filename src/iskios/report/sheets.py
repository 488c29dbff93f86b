"""Every table of a run, with the name of its files and the data for its CSV."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import pandas as pd

from iskios.report import (
    compatibility,
    footprints,
    frames,
    markup,
    names,
    overview,
    protection,
    scan,
    syscalls,
    tables,
    verdicts,
    views,
)
from iskios.report.run import Run
from iskios.report.tables import Table
from iskios.report.tuning import optimisations, target_table, targets
from iskios.report.tuning.plan import load_plan


@dataclass(frozen=True)
class Sheet:
    """The CSV is made on demand and in pieces, since it may have a million rows."""

    stem: str
    table: Table
    csv: Callable[[], Iterable[str]]
    markdown: str
    latex: str


def sheets(run: Run) -> dict[str, Sheet]:
    """By stem: the verdicts and the overview, the paper's tables by number, then the others."""
    numbered = sorted([*_measured(run), *_traced(run)], key=_paper_order)
    return {sheet.stem: sheet for sheet in (*_opening(run), *numbered, *_closing(run))}


def _sheet(stem: str, table: Table, csv: Callable[[], Iterable[str]]) -> Sheet:
    return Sheet(stem, table, csv, markup.to_markdown(table), markup.to_latex(table))


def _whole(frame: pd.DataFrame) -> list[str]:
    return [frames.to_csv(frame)]


def _paper_order(sheet: Sheet) -> tuple[bool, str]:
    number = sheet.stem.partition("-")[0].removeprefix("table")
    return not number, number


def _opening(run: Run) -> Iterator[Sheet]:
    table = verdicts.lay_out(run.verdicts)
    yield _sheet(names.CLAIMS_STEM, table, partial(_whole, verdicts.frame(run.verdicts)))
    if run.comparisons:
        geomeans = overview.lay_out_overview(run.comparisons)
        leading = overview.leading(run.comparisons)
        yield _sheet(names.OVERVIEW_STEM, geomeans, partial(frames.geomeans_csv, leading))


def _measured(run: Run) -> Iterator[Sheet]:
    for view in views.of_tables(run.comparisons):
        yield _sheet(view.stem("table"), tables.lay_out(view), partial(frames.table_csv, view))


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


def _closing(run: Run) -> Iterator[Sheet]:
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
