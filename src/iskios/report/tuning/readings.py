"""One figure for several variants, on one clock and over the same benchmarks."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from iskios.report import applications, clocks, names, notes
from iskios.report.comparison import Change, Comparison
from iskios.report.tuning.plan import Figure


@dataclass(frozen=True)
class Reading:
    comparison: Comparison
    benchmarks: list[str]
    lacks: list[str]

    @property
    def clock(self) -> clocks.Clock:
        return self.comparison.clock

    @property
    def mark(self) -> str:
        return notes.INCOMPLETE if self.lacks else ""

    def change(self, variant: str, over: str) -> Change:
        return self.comparison.change(self.benchmarks, variant, over)

    def on_gaps(self, title: str) -> list[str]:
        return [f"{self.mark} {title} lacks {names.listed(self.lacks)}."] if self.lacks else []


def measured_variants(figure: Figure, comparisons: Iterable[Comparison]) -> set[str]:
    """Those with a value for the figure, on the first clock that has any."""
    for comparison in _candidates(figure, comparisons):
        rows = _rows(figure, comparison)
        if found := {
            variant
            for variant in comparison.variants
            if any(comparison.results[row, variant].mean for row in rows)
        }:
            return found
    return set()


def read(
    figure: Figure, comparisons: Iterable[Comparison], variants: Collection[str]
) -> Reading | None:
    """On the first clock that has all of `variants`. A row that one lacks is left out for all."""
    for comparison in _candidates(figure, comparisons):
        if not set(variants) <= set(comparison.variants):
            continue
        whole = {
            row: all(comparison.results[row, variant].mean for variant in variants)
            for row in _rows(figure, comparison)
        }
        if shared := [row for row in whole if whole[row]]:
            lacks = [comparison.benchmarks[row].label for row in whole if not whole[row]]
            lacks += [] if figure.benchmark else comparison.paper_rows_not_run
            return Reading(comparison, shared, lacks)
    return None


def _candidates(figure: Figure, comparisons: Iterable[Comparison]) -> list[Comparison]:
    suites = {figure.suite}
    if figure.suite == applications.SUITE:
        # The Phoronix Test Suite takes a row's place even if it ran on other variants.
        suites.add(applications.DISPLACED_SUITE)
    return [each for each in comparisons if each.suite in suites and each.clock != "wall-emulated"]


def _rows(figure: Figure, comparison: Comparison) -> list[str]:
    return [name for name in comparison.benchmarks if figure.benchmark in (None, name)]
