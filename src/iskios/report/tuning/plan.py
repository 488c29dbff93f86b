"""Reads experiments/tuning.yml."""

from typing import Annotated, Literal

from pydantic import Field

from iskios.claims.terms import Percent, Ties
from iskios.datafiles import Record, read_yaml
from iskios.paths import data_root

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Figure(Record):
    title: str
    suite: str
    benchmark: str | None = None
    """None for the suite's geomean."""


class OverheadTarget(Figure):
    rule: Literal["overhead"]
    percent: Percent


class RelativeTarget(Figure):
    rule: Literal["relative"]
    less: str | None = None
    than: str
    than_less: str | None = None
    factor: Positive = 1
    below: bool = False


class MemoryTarget(Record):
    title: str
    rule: Literal["memory"]
    kib: Positive


class BuildTarget(Record):
    title: str
    rule: Literal["build"]
    factor: Positive


Target = Annotated[
    OverheadTarget | RelativeTarget | MemoryTarget | BuildTarget, Field(discriminator="rule")
]


class Budget(Record):
    variant: str
    figure: str
    points: Positive


class Plan(Record):
    tuned: str
    baseline: str
    optimisations: dict[str, str]
    controls: dict[str, str]
    options: dict[str, str]
    options_budget: Budget
    figures: list[Figure]
    ties: Ties
    targets: list[Target]


def load_plan() -> Plan:
    return read_yaml(data_root() / "experiments/tuning.yml", Plan)
