"""Load a run's measurements as one comparison per suite and clock."""

from collections import defaultdict
from pathlib import Path

from iskios.checks.results import FILE as CHECKS_FILE
from iskios.errors import UsageError
from iskios.report import clocks
from iskios.report.comparison import Comparison
from iskios.report.measurements import read_measurements
from iskios.report.paper import load_paper


def load_comparisons(run_dir: Path, baseline: str) -> list[Comparison]:
    """The paper's suites first, and within a suite its headline clock first.

    A run that holds the protection checks alone has none.
    """
    path = run_dir / "measurements.csv"
    has_checks = (run_dir / CHECKS_FILE).exists()
    if has_checks and not path.exists():
        return []
    if not (rows := read_measurements(path, may_be_empty=has_checks)):
        return []
    present = dict.fromkeys(row.variant for row in rows)
    if baseline not in present:
        raise UsageError(
            f"the baseline {baseline!r} is not a variant in {path}",
            remedy=f"measure it, or pass --baseline with one of: {', '.join(present)}",
        )
    paper = load_paper()
    order = dict.fromkeys([baseline, paper.baseline, *paper.variants, *present])
    variants = [variant for variant in order if variant in present]

    grouped = defaultdict(list)
    for row in rows:
        grouped[row.suite, row.clock].append(row)
    return [
        Comparison(grouped[suite, clock], variants)
        for suite in dict.fromkeys([*paper.tables, *(row.suite for row in rows)])
        for clock in clocks.DESCRIPTIONS
        if (suite, clock) in grouped
    ]


def by_suite(comparisons: list[Comparison]) -> dict[str, list[Comparison]]:
    """Group the comparisons, keeping their order."""
    suites = defaultdict(list)
    for comparison in comparisons:
        suites[comparison.suite].append(comparison)
    return dict(suites)
