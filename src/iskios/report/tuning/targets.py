"""Judges the tuned kernel by its targets."""

from dataclasses import dataclass, field
from typing import Literal

from iskios.measure.footprints import Footprint
from iskios.report.comparison import Comparison
from iskios.report.tuning import readings
from iskios.report.tuning.plan import (
    BuildTarget,
    MemoryTarget,
    OverheadTarget,
    Plan,
    RelativeTarget,
    Target,
)

Unit = Literal["percent", "points", "KiB", "times"]
BUILD_CLOCK = "build CPU time"
_EMULATED = ("model", "instructions")
# Keeps a figure that equals its limit from missing it by a rounding error.
_DIGITS = 9


@dataclass(frozen=True)
class Outcome:
    title: str
    wording: str
    unit: Unit
    limit: float | None = None
    measured: float | None = None
    clock: str = ""
    below: bool = False
    tie: float = 0
    """The least margin that the clock can tell."""
    lacks: list[str] = field(default_factory=list)
    needs: str = ""
    """What would give it a figure."""

    @property
    def margin(self) -> float | None:
        if self.limit is None or self.measured is None:
            return None
        return round(self.limit - self.measured, _DIGITS)

    @property
    def verdict(self) -> str:
        if self.margin is None:
            return "not run"
        return "met" if self.margin > 0 or (self.margin == 0 and not self.below) else "missed"

    @property
    def is_tie(self) -> bool:
        return self.margin is not None and abs(self.margin) < self.tie


def judge(plan: Plan, comparisons: list[Comparison], footprints: list[Footprint]) -> list[Outcome]:
    """Empty unless the run has the tuned kernel.

    Earlier releases gave its name to an untuned one. Their runs record no footprints, and have no
    variant that lacks an optimisation.
    """
    ran = {variant for each in comparisons for variant in each.variants}
    is_tuned = ran & plan.optimisations.keys() or any(f.variant == plan.tuned for f in footprints)
    if plan.tuned not in ran or not is_tuned:
        return []

    def outcome(target: Target) -> Outcome:
        if isinstance(target, MemoryTarget):
            return _memory(plan, target, footprints)
        if isinstance(target, BuildTarget):
            return _build(plan, target, footprints)
        return _overhead(plan, target, comparisons)

    return list(map(outcome, plan.targets))


def _overhead(
    plan: Plan, target: OverheadTarget | RelativeTarget, comparisons: list[Comparison]
) -> Outcome:
    base = plan.baseline
    unit: Unit = "percent"
    if isinstance(target, RelativeTarget):
        ours, theirs = (plan.tuned, target.less or base), (target.than, target.than_less or base)
        wording, needed = _wording(target), dict.fromkeys([base, *ours, *theirs])
        unit, limit = "points" if target.less else "percent", None
    else:
        ours = (plan.tuned, base)
        wording, needed = f"at most {target.percent:g}% over {base}", dict.fromkeys([base, *ours])
        limit = target.percent
    if not (reading := readings.read(target, comparisons, needed)):
        what = "/".join(filter(None, [target.suite, target.benchmark]))
        return Outcome(target.title, wording, unit, limit, needs=f"{what} on {', '.join(needed)}")

    def added(pair: tuple[str, str]) -> float | None:
        more, less = (reading.change(variant, base).overhead for variant in pair)
        return None if more is None or less is None else more - less

    below = False
    if isinstance(target, RelativeTarget):
        reference, below = added(theirs), target.below
        limit = None if reference is None else target.factor * reference
    tie = plan.ties.row if target.benchmark else plan.ties.geomean
    return Outcome(
        target.title,
        wording,
        unit,
        limit,
        added(ours),
        reading.clock,
        below,
        tie if reading.clock in _EMULATED else 0,
        reading.lacks,
    )


def _wording(target: RelativeTarget) -> str:
    ours = f"points over {target.less}: " if target.less else ""
    relation = "below" if target.below else "at most"
    factor = "" if target.factor == 1 else f"{target.factor:g} times "
    if target.than_less:
        return f"{ours}{relation} {factor}what {target.than} adds to {target.than_less}"
    return f"{ours}{relation} {factor}that of {target.than}"


def _memory(plan: Plan, target: MemoryTarget, footprints: list[Footprint]) -> Outcome:
    wording = f"at most {target.kib:g} KiB"
    if sizes := [each.thread_bytes for each in footprints if each.variant == plan.tuned]:
        return Outcome(target.title, wording, "KiB", target.kib, max(sizes) / 1024, "static")
    return Outcome(target.title, wording, "KiB", target.kib, needs=f"size on {plan.tuned}")


def _build(plan: Plan, target: BuildTarget, footprints: list[Footprint]) -> Outcome:
    """Two hosts' times say nothing about each other. Of several hosts, the worst counts."""
    wording = f"at most {target.factor:g} times that of {plan.baseline}"
    seconds = {(each.variant, each.host): each.build_cpu_seconds for each in footprints}
    if ratios := [
        ours / theirs
        for (variant, host), ours in seconds.items()
        if variant == plan.tuned and ours and (theirs := seconds.get((plan.baseline, host)))
    ]:
        return Outcome(target.title, wording, "times", target.factor, max(ratios), BUILD_CLOCK)
    needs = f"iskios build --timed {plan.baseline} {plan.tuned}, before the suite size"
    return Outcome(target.title, wording, "times", target.factor, needs=needs)
