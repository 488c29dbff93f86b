"""A percentage with its confidence interval, and tests that the interval may leave open."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from iskios.report import numbers
from iskios.report.intervals import Interval

Answer = bool | None
"""None where the interval lies on both sides of a bound."""

# Rounding errors of the arithmetic must not put a figure on the wrong side of a bound.
_DIGITS = 9


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, interval: Interval | None = None) -> "Estimate":
        return cls(value, *(interval or (value, value)))

    def __str__(self) -> str:
        spread = f" [{self.low:.2f}, {self.high:.2f}]" if self.low < self.high else ""
        return numbers.percent(self.value) + spread

    def at_least(self, bound: float) -> Answer:
        return _agreed(round(end - bound, _DIGITS) >= 0 for end in (self.low, self.high))

    def at_most(self, bound: float) -> Answer:
        return _agreed(round(end - bound, _DIGITS) <= 0 for end in (self.low, self.high))

    def above(self, bound: float) -> Answer:
        return _negated(self.at_most(bound))

    def below(self, bound: float) -> Answer:
        return _negated(self.at_least(bound))

    def within(self, tolerance: float, centre: float) -> Answer:
        return all_of([self.at_least(centre - tolerance), self.at_most(centre + tolerance)])

    def over(self, other: "Estimate") -> "Estimate":
        """How much larger this overhead's factor is than the other's, at worst and at best."""
        return Estimate(
            _ratio(self.value, other.value),
            _ratio(self.low, other.high),
            _ratio(self.high, other.low),
        )


def combine(pick: Callable[[Sequence[float]], float], estimates: Sequence[Estimate]) -> Estimate:
    """A mean, median or extreme, which lies between that of the lows and of the highs."""
    return Estimate(
        pick([each.value for each in estimates]),
        pick([each.low for each in estimates]),
        pick([each.high for each in estimates]),
    )


def all_of(answers: Sequence[Answer]) -> Answer:
    if False in answers:
        return False
    return None if None in answers else True


def _agreed(answers: Iterable[bool]) -> Answer:
    distinct = set(answers)
    return distinct.pop() if len(distinct) == 1 else None


def _negated(answer: Answer) -> Answer:
    return None if answer is None else not answer


def _ratio(percent: float, base: float) -> float:
    return 100 * ((100 + percent) / (100 + base) - 1)
