"""Divide each comparison into the tables and figures that show it.

The paper's numbered ones show the paper's variants, and further ones the rest. The limits keep a
huge run's report quick to make and to open; they never apply to summary.csv.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal

from iskios.report import applications, names
from iskios.report.comparison import SIZE_SUITE, Comparison
from iskios.report.paper import Paper

MOST_TABLES = 64
MOST_FIGURES = 24
MOST_ROWS = 150
VARIANTS_SIDE_BY_SIDE = 5

Kind = Literal["table", "figure"]


@dataclass(frozen=True)
class View:
    """Some rows and variants of a comparison. `variants` leaves out the baseline."""

    comparison: Comparison
    variants: list[str]
    benchmarks: list[str]
    subject: str
    number: str = ""  # The paper's, if this stands for one of its tables or figures.
    part: int = 0  # From 1 in the further ones.
    cuts: tuple[str, ...] = ()  # Sentences on what the limits left out.

    def title(self, kind: Kind) -> str:
        return names.title(kind, self.number, self.subject)

    def stem(self, kind: Kind) -> str:
        return names.stem(kind, self.number, self.comparison, self.part)


@dataclass(frozen=True)
class _Limits:
    variants: int
    benchmarks: int
    further: int


_TABLE = _Limits(VARIANTS_SIDE_BY_SIDE, MOST_ROWS, further=8)
_SIZE_TABLE = _Limits(MOST_ROWS, 6, further=1)  # Its rows are variants.
_FIGURE = _Limits(VARIANTS_SIDE_BY_SIDE, 40, further=4)


def whole(comparison: Comparison) -> View:
    """Every row and variant in one table."""
    number = names.table_number(comparison)
    return View(
        comparison, comparison.others, list(_rows(comparison)), names.subject(comparison), number
    )


def of_tables(comparisons: list[Comparison]) -> list[View]:
    tabled = _in_rival_tables(comparisons)
    return _within(MOST_TABLES, (_tables(each, tabled[each.suite]) for each in comparisons))


def of_figures(comparisons: list[Comparison]) -> list[View]:
    tabled, drawn = _in_rival_tables(comparisons), filter(is_drawn, comparisons)
    return _within(MOST_FIGURES, (_figures(each, tabled[each.suite]) for each in drawn))


def is_drawn(comparison: Comparison) -> bool:
    return (
        comparison.suite != SIZE_SUITE and bool(comparison.others) and not comparison.source.rival
    )


def _in_rival_tables(comparisons: list[Comparison]) -> defaultdict[str, set[str]]:
    """For each suite, the variants that a rival's table shows, and its own views need not."""
    tabled = defaultdict[str, set[str]](set)
    for each in comparisons:
        if each.source.rival and each.counterpart:
            same = [other for other, name in each.source.other_names.items() if name in each.others]
            for suite in each.counterpart.joins:
                tabled[suite].update(each.variants, same)
    return tabled


def on_limits(tables: list[View], figures: list[View]) -> list[str]:
    counts = {"tables": (tables, MOST_TABLES), "figures": (figures, MOST_FIGURES)}
    return [
        f"The report stops at {most} {kind}, so it may lack some suites or variants. "
        "summary.csv has them all."
        for kind, (views, most) in counts.items()
        if len(views) == most
    ]


def _within(most: int, groups: Iterable[list[View]]) -> list[View]:
    """Give every comparison its first view before any gets a further one."""
    return sorted(chain.from_iterable(islice(groups, most)), key=lambda view: view.part)[:most]


def _rows(comparison: Comparison) -> Iterator[str]:
    listed = applications.paper_rows(comparison)
    return chain(listed, (name for name in comparison.benchmarks if name not in listed))


def _tables(comparison: Comparison, tabled: set[str]) -> list[View]:
    if comparison.source.rival:
        return [whole(comparison)]
    if not (others := _untabled(comparison, tabled)) and tabled:
        return []
    limits = _SIZE_TABLE if comparison.suite == SIZE_SUITE else _TABLE
    rows, number = list(_rows(comparison)), names.table_number(comparison)
    return _with_further([_first(comparison, others, rows, number, limits)], others, limits)


def _untabled(comparison: Comparison, tabled: set[str]) -> list[str]:
    return [variant for variant in comparison.others if variant not in tabled]


def _figures(comparison: Comparison, tabled: set[str]) -> list[View]:
    if not (others := _untabled(comparison, tabled)):
        return []
    rows = [name for name in comparison.benchmarks if not _awaits_phoronix(comparison, name)]
    first = _first(comparison, others, rows, names.figure_number(comparison), _FIGURE)
    views = [first]
    for number, figure in comparison.source.breakdowns.items():
        if figure.suite != comparison.suite:
            continue
        present = [variant for variant in figure.variants if variant in comparison.others]
        if set(present) & set(own_variants(comparison.source, number)):
            views.append(replace(first, variants=present, subject=figure.title, number=number))
    return _with_further(views, others, _FIGURE)


def own_variants(paper: Paper, number: str) -> list[str]:
    """Those of a breakdown that no table of the paper has. Without one it would add nothing."""
    figure = paper.breakdowns[number]
    return [name for name in figure.variants if name not in paper.tables[figure.suite].rows]


def _awaits_phoronix(comparison: Comparison, benchmark: str) -> bool:
    return applications.status(comparison.suite, benchmark) == applications.NEEDS_PHORONIX and all(
        comparison.results[benchmark, variant].status in ("skipped", applications.NOT_RUN)
        for variant in comparison.variants
    )


def _first(
    comparison: Comparison, others: list[str], rows: list[str], number: str, limits: _Limits
) -> View:
    """The paper's columns, or else as many variants as fit."""
    paper = comparison.paper
    columns = [name for name in paper.rows if name in comparison.others] if paper else []
    cuts = []
    if len(rows) > limits.benchmarks:
        cuts.append(
            f"Only the first {limits.benchmarks} of {len(rows):,} benchmarks are shown. "
            f"The geomeans cover them all, and so does {names.table_stem(comparison)}.csv."
        )
    variants = columns or others[: limits.variants]
    shown = rows[: limits.benchmarks]
    return View(comparison, variants, shown, names.subject(comparison), number, cuts=tuple(cuts))


def _with_further(views: list[View], others: list[str], limits: _Limits) -> list[View]:
    first = views[0]
    shown = {variant for view in views for variant in view.variants}
    rest = [variant for variant in others if variant not in shown]
    starts = range(0, len(rest), limits.variants)[: limits.further]
    for part, start in enumerate(starts, start=1):
        subject = f"{first.subject}, further variants" + (f" ({part})" if part > 1 else "")
        variants = rest[start : start + limits.variants]
        views.append(replace(first, variants=variants, subject=subject, number="", part=part))
    if (beyond := len(rest) - limits.further * limits.variants) <= 0:
        return views
    cut = (
        f"{beyond:,} more variants are left out. {names.table_stem(first.comparison)}.csv has them."
    )
    return [replace(view, cuts=(*view.cuts, cut)) for view in views]
