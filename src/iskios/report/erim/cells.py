"""What ERIM's tables print in a cell."""

from collections.abc import Iterable

from iskios.report import applications, numbers
from iskios.report.comparison import Comparison
from iskios.report.erim import results


def absence(comparison: Comparison, row: str, *setups: str) -> str:
    present = [s for s in setups if s in comparison.variants and row in comparison.benchmarks]
    has_failed = any(comparison.results[row, setup].failures for setup in present)
    return "failed" if has_failed else applications.NOT_RUN


def mean(comparison: Comparison, row: str, setup: str) -> str:
    if results.mean(comparison, row, setup) is None:
        return absence(comparison, row, setup)
    return numbers.mean(comparison.results[row, setup])


def overhead(comparison: Comparison, rows: Iterable[str], setup: str, over: str) -> str:
    """Of one row, or the geomean of several, which says so if it lacks some."""
    wanted = list(rows)
    present = [r for r in wanted if all(results.mean(comparison, r, s) for s in (setup, over))]
    if not present:
        return absence(comparison, wanted[0], setup, over)
    lacks = ", ".join(row for row in wanted if row not in present)
    text = numbers.overhead(comparison.change(present, setup, over=over))
    return f"{text} (without {lacks})" if lacks else text


def relative(comparison: Comparison, row: str) -> str:
    percent = results.relative(comparison, row)
    return absence(comparison, row, "native", "erim") if percent is None else f"{percent:.1f}%"


def number(value: float | None, digits: int = 0, suffix: str = "") -> str:
    return numbers.ABSENT if value is None else f"{value:,.{digits}f}{suffix}"


def unit(comparison: Comparison) -> str:
    return next((each.unit for each in comparison.benchmarks.values() if each.unit), "mean")
