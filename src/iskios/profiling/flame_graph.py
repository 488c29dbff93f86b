"""A profile's stacks as a flame graph, and in the folded form that other viewers read."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure

from iskios.profiling import table
from iskios.profiling.recording import Profile
from iskios.profiling.stacks import Stack

_WIDTH_INCHES = 16
_ROW_INCHES = 0.2
_POINTS = 7
_CHARACTERS_ACROSS = 260
_NARROWEST_SHARE = 0.001
# Viewers want whole numbers, and a stack's share of one operation is often a fraction.
_FOLDED_SCALE = 1000


class Box(NamedTuple):
    stack: Stack
    left: float
    width: float


def _own_cycles(profile: Profile) -> dict[Stack, float]:
    """A difference of loops can leave a stack below zero, which has no width."""
    cycles = {stack: cost.cycles for stack, cost in sorted(profile.stacks.items())}
    return {stack: amount for stack, amount in cycles.items() if amount > 0}


def boxes(profile: Profile) -> Iterator[Box]:
    lefts: dict[Stack, float] = {}
    widths: dict[Stack, float] = defaultdict(float)
    position = 0.0
    for stack, cycles in _own_cycles(profile).items():
        for depth in range(1, len(stack) + 1):
            lefts.setdefault(stack[:depth], position)
            widths[stack[:depth]] += cycles
        position += cycles
    return (Box(stack, left, widths[stack]) for stack, left in lefts.items())


def folded(profile: Profile) -> str:
    scaled = ((stack, round(c * _FOLDED_SCALE)) for stack, c in _own_cycles(profile).items())
    return "".join(f"{';'.join(stack)} {amount}\n" for stack, amount in scaled if amount)


def draw(path: Path, profile: Profile, against: Profile | None) -> None:
    whole = sum(_own_cycles(profile).values())
    shown = [box for box in boxes(profile) if box.width >= whole * _NARROWEST_SHARE]
    rows = max(len(box.stack) for box in shown)
    if against:
        heat = {line.function: line.excess for line in table.lines(profile, against)}
        legend = f"Red functions cost more than on {against.variant}, blue ones less."
    else:
        heat = {name: cost.wrpkru for name, cost in profile.by_function().items()}
        legend = "Red functions run wrpkru."
    hottest = max(map(abs, heat.values())) or 1

    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "iskios", "text.parse_math": False}):
        figure = Figure(figsize=(_WIDTH_INCHES, 1.2 + rows * _ROW_INCHES), layout="constrained")
        axes = figure.add_subplot(xlim=(0, whole), ylim=(0.5, rows + 0.5), yticks=[])
        axes.set_title(f"{table.caption(profile)} {legend}", loc="left", fontsize=10)
        axes.set_xlabel("modelled cycles")
        for stack, left, width in shown:
            colour = colormaps["coolwarm"](0.5 + 0.4 * heat.get(stack[-1], 0) / hottest)
            axes.barh(len(stack), width, 1, left, color=colour, edgecolor="white", linewidth=0.5)
            if (room := int(_CHARACTERS_ACROSS * width / whole) - 1) > 2:
                label = stack[-1] if len(stack[-1]) <= room else f"{stack[-1][: room - 1]}…"
                axes.text(
                    left + whole / _CHARACTERS_ACROSS / 2,
                    len(stack),
                    label,
                    va="center",
                    family="monospace",
                    fontsize=_POINTS,
                )
        figure.savefig(path, metadata={"Date": None})
