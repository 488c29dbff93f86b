"""A profile by function, beside another one's."""

import csv
from dataclasses import dataclass
from pathlib import Path

from iskios.profiling.recording import Profile
from iskios.profiling.stacks import Cost

_MEASURES = ("instructions", "wrpkru", "cycles")


@dataclass(frozen=True)
class Line:
    function: str
    own: Cost
    other: Cost

    @property
    def excess(self) -> float:
        return self.own.cycles - self.other.cycles


def lines(profile: Profile, against: Profile | None) -> list[Line]:
    """The largest first: by cycles, or by their difference from `against`."""
    own, other = profile.by_function(), against.by_function() if against else {}
    found = [Line(name, own.get(name, Cost()), other.get(name, Cost())) for name in own | other]
    return sorted(found, key=lambda line: (-abs(line.excess), line.function))


def as_text(profile: Profile, against: Profile | None, top: int) -> str:
    every = lines(profile, against)
    shown, rest = every[:top], every[top:]
    if rest:
        own, other = sum((r.own for r in rest), Cost()), sum((r.other for r in rest), Cost())
        shown.append(Line(f"({len(rest)} more)", own, other))
    shown.append(Line("total", profile.total, against.total if against else Cost()))

    rows = [["function", *_MEASURES, *([against.variant, "difference"] if against else [])]]
    for line in shown:
        cells = [f"{getattr(line.own, measure):,.1f}" for measure in _MEASURES]
        if against:
            cells += [f"{line.other.cycles:,.1f}", f"{line.excess:+,.1f}"]
        rows.append([line.function, *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligned = (
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    )
    return "\n".join([caption(profile), *aligned])


def caption(profile: Profile) -> str:
    return (
        f"{profile.benchmark} on {profile.variant}, for each {profile.per}. "
        "Counted under emulation; the cycles are modelled, not hardware time."
    )


def write_csv(path: Path, profiles: list[Profile]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(["benchmark", "variant", "function", "per", *_MEASURES])
        for profile in profiles:
            for line in lines(profile, None):
                costs = (f"{getattr(line.own, measure):.10g}" for measure in _MEASURES)
                writer.writerow(
                    [profile.benchmark, profile.variant, line.function, profile.per, *costs]
                )
