"""From the timing programs' samples to figures and a verdict.

The place of the code moves a figure more than the host's load does, so a layout is one trial.
Within it, medians drop the samples that an interrupt or another task spoilt.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import median, quantiles
from typing import Literal, NamedTuple

from iskios.calibration.settings import OURS, PAPER, PLAIN, SEQUENCES
from iskios.datafiles import Record
from iskios.errors import HostError

CONFIDENCE = 0.95
_WRPKRU = "wrpkru"


class Sample(NamedTuple):
    calls: int
    nanoseconds: int
    wrpkru: int


Samples = dict[tuple[str, str], list[Sample]]
"""Of one layout, by shape and sequence, in the order of the rounds."""


class Time(Record):
    """Nanoseconds: the median and the quartiles of the layouts' medians."""

    median: float
    low: float
    high: float


class Ratio(Record):
    """The median of the layouts' ratios, and its confidence interval."""

    median: float
    low: float
    high: float


class Shape(Record):
    name: str
    description: str
    calls_per_sample: int
    writes_per_call: dict[str, float]
    ns_per_call: dict[str, Time | None]
    ours_over_paper: Ratio | None
    verdict: Literal["faster", "tie", "slower", "not run"]


class Results(Record):
    cpu: str
    protection_keys: bool
    layouts: int
    rounds: int
    shapes: list[Shape]
    ns_per_wrpkru: Time | None
    ours_is_no_slower: bool | None
    """None if no shape was slower, but some were not run."""


def parse(output: str) -> Samples:
    samples: Samples = defaultdict(list)
    for shape, sequence, *numbers in map(str.split, output.splitlines()):
        samples[shape, sequence].append(Sample(*map(int, numbers)))
    return dict(samples)


def _time(layouts: Sequence[Samples], key: tuple[str, str]) -> Time:
    medians = [median(s.nanoseconds / s.calls for s in layout[key]) for layout in layouts]
    low, middle, high = quantiles(medians, method="inclusive")
    return Time(median=middle, low=low, high=high)


def _ratio(layouts: Sequence[Samples], shape: str) -> Ratio:
    """The interval is the sign test's, which assumes nothing about the distribution."""
    ratios = sorted(
        median(
            ours.nanoseconds / paper.nanoseconds
            for ours, paper in zip(layout[shape, OURS], layout[shape, PAPER], strict=True)
        )
        for layout in layouts
    )
    count, outside = len(ratios), 0
    while sum(math.comb(count, n) for n in range(outside + 2)) <= 2**count * (1 - CONFIDENCE) / 2:
        outside += 1
    return Ratio(median=median(ratios), low=ratios[outside], high=ratios[-1 - outside])


def _calls(name: str, runs: Sequence[Samples]) -> int:
    if any((name, sequence) not in run for run in runs for sequence in SEQUENCES):
        raise HostError(f"shapes.c has no shape '{name}'", remedy="mend calibrate.yml")
    counts = {s.calls for run in runs for sequence in SEQUENCES for s in run[name, sequence]}
    if len(counts) != 1:
        raise HostError(f"the sequences computed different results in the shape '{name}'")
    return counts.pop()


def shape(
    name: str, description: str, counted: Samples, layouts: Sequence[Samples], *, keys: bool
) -> Shape:
    """Without `keys`, a sequence that writes its shadow here has no time."""
    calls = _calls(name, [counted, *layouts])
    # A write opens the shadow and shuts it.
    writes = {each: median(s.wrpkru for s in counted[name, each]) / 2 for each in SEQUENCES}
    times = {
        each: _time(layouts, (name, each)) if keys or not writes[each] else None
        for each in SEQUENCES
    }
    ratio = _ratio(layouts, name) if times[OURS] and times[PAPER] else None
    return Shape(
        name=name,
        description=description,
        calls_per_sample=calls,
        writes_per_call={each: count / calls for each, count in writes.items()},
        ns_per_call=times,
        ours_over_paper=ratio,
        verdict=_verdict(ratio),
    )


def _verdict(ratio: Ratio | None) -> Literal["faster", "tie", "slower", "not run"]:
    if ratio is None:
        return "not run"
    return "slower" if ratio.low > 1 else "faster" if ratio.high < 1 else "tie"


def wrpkru(layouts: Sequence[Samples]) -> Time:
    return _time(layouts, (_WRPKRU, PLAIN))


def is_no_slower(shapes: Sequence[Shape]) -> bool | None:
    verdicts = {each.verdict for each in shapes}
    return False if "slower" in verdicts else None if "not run" in verdicts else True
