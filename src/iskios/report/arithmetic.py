"""The papers' arithmetic. Every result is in percent, and positive means worse."""

import math
from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

Better = Literal["lower", "higher"]
Formula = Literal["iskios-2021", "iskios-2019", "krx"]
Floats = NDArray[np.float64]
# What the 2019 paper's "~0" has to stand for, if its Table 1 is to give its geomeans.
ABOUT_ZERO = 0.01
_Numbers = TypeVar("_Numbers", float, Floats)


def overhead_percent(value: _Numbers, base: _Numbers, better: Better) -> _Numbers:
    """The change for the worse, as a share of the baseline."""
    return 100 * (value / base - 1 if better == "lower" else 1 - value / base)


def slowdown_percent(value: _Numbers, base: _Numbers, better: Better) -> _Numbers:
    """The extra time for the same work. Half the bandwidth is 50% overhead but 100% slowdown."""
    return 100 * (value / base - 1 if better == "lower" else base / value - 1)


def row_by_row(
    formula: Callable[[Floats, Floats, Better], Floats],
    values: Floats,
    bases: Floats,
    higher_is_better: NDArray[np.bool_],
) -> Floats:
    """One of the two formulas above for many rows. It is NaN where a mean is zero or NaN."""
    with np.errstate(all="ignore"):
        each = (formula(values, bases, "higher"), formula(values, bases, "lower"))
    return np.where((values > 0) & (bases > 0), np.where(higher_is_better, *each), np.nan)


def geomean_percent(percents: Iterable[float]) -> float | None:
    """The geometric mean of 1 + each percentage, or None where there is none.

    A bandwidth that doubles has an overhead of -100%, a factor of zero, so the paper's formula
    can fail on valid data.
    """
    factors = 1 + np.fromiter(percents, dtype=float) / 100
    if not len(factors) or factors.min() <= 0:
        return None
    return 100 * (math.exp(np.log(factors).mean()) - 1)


def geomean_of_percentages(percents: Iterable[float]) -> float | None:
    """The geometric mean of the percentages themselves, which a few near zero pull far down."""
    values = np.fromiter(percents, dtype=float).clip(min=ABOUT_ZERO)
    return math.exp(np.log(values).mean()) if len(values) else None


def arithmetic_mean(percents: Iterable[float]) -> float | None:
    values = list(percents)
    return math.fsum(values) / len(values) if values else None


# What each paper puts in the last row of a table.
GEOMEANS: dict[Formula, Callable[[Iterable[float]], float | None]] = {
    "iskios-2021": geomean_percent,
    "iskios-2019": geomean_of_percentages,
    "krx": arithmetic_mean,
}
