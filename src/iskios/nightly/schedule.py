"""What a night may measure, as experiments/nightly.yml describes it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated

from pydantic import PositiveFloat, PositiveInt, StringConstraints

from iskios import variants
from iskios.datafiles import Record, read_yaml
from iskios.guest.accelerator import Choice
from iskios.kernel import build
from iskios.measure import guests
from iskios.measure.plan import make_plan
from iskios.paths import data_root

FolderName = Annotated[str, StringConstraints(pattern=r"^\w[\w+.-]*$")]
Cell = tuple[str, str]  # suite, variant


@dataclass(frozen=True)
class Part:
    """The nightly profile or a share. Each has a baseline of its own."""

    name: str
    profile: str
    cells: list[Cell]
    minutes: float = 0

    def selections(self) -> dict[tuple[str, ...], list[str]]:
        """The suites to measure on each set of variants."""
        variants_of = defaultdict(list)
        for suite, variant in self.cells:
            variants_of[suite].append(variant)
        suites_on = defaultdict(list)
        for suite, names in variants_of.items():
            suites_on[tuple(names)].append(suite)
        return suites_on

    def can_run(self, accel: Choice) -> bool:
        """Whether this host has what any of its benchmarks needs."""
        tasks = make_plan(self.profile).tasks(deterministic=True)
        own = (task for task in tasks if (task.suite_name, task.variant.name) in self.cells)
        return bool(guests.runnable(own, "instructions" if accel == "tcg" else "wall"))

    def missing_builds(self) -> int:
        needed = variants.find_all(variant for _, variant in self.cells)
        return len({v.recipe for v in needed if not build.is_cached(v)})


class Share(Record):
    variants: tuple[str, ...] | None = None
    """None for all."""
    suites: tuple[str, ...]
    minutes: PositiveFloat

    def has(self, suite: str, variant: str) -> bool:
        return suite in self.suites and (self.variants is None or variant in self.variants)


class Schedule(Record):
    every_night: FolderName
    whole: str
    minutes: PositiveFloat
    minutes_per_build: PositiveFloat
    minutes_to_report: PositiveFloat
    nights_kept: PositiveInt
    shares: dict[FolderName, Share]

    def first_part(self) -> Part:
        return Part(self.every_night, self.every_night, cells_of(self.every_night))

    def rotating_parts(self) -> dict[str, Part]:
        covered = self.first_part().cells
        rest = [cell for cell in cells_of(self.whole) if cell not in covered]
        return {
            name: Part(name, self.whole, cells, share.minutes)
            for name, share in self.shares.items()
            if (cells := [cell for cell in rest if share.has(*cell)])
        }

    def minutes_for(self, share: Part) -> float:
        return share.minutes + self.minutes_per_build * share.missing_builds()


def cells_of(profile: str) -> list[Cell]:
    tasks = make_plan(profile).tasks(deterministic=True)
    return list(dict.fromkeys((task.suite_name, task.variant.name) for task in tasks))


def load() -> Schedule:
    return read_yaml(data_root() / "experiments/nightly.yml", Schedule)
