"""The papers' own figures, read from experiments/papers/."""

import csv
from collections.abc import Collection, Container
from functools import cache
from itertools import chain
from typing import Literal, get_args

import yaml
from pydantic import AliasChoices, BaseModel, Field

from iskios.paths import data_root
from iskios.report import arithmetic
from iskios.report.arithmetic import Better, Formula
from iskios.variants import PaperName

RivalName = Literal["krx"]
"""A paper whose kernels boot as the 2021 paper's do, and share its baseline."""


class PaperRow(BaseModel):
    """One benchmark on one variant, as printed."""

    mean: float | None = None
    unit: str
    better: Better
    overhead_percent: float | None = None
    spread: float | None = None
    spread_kind: str = ""

    @property
    def sd(self) -> float | None:
        if self.mean and self.spread is not None and self.spread_kind == "rsd_percent":
            return self.mean * self.spread / 100
        return self.spread


class Quoted(BaseModel):
    """The rounded overheads, in percent, that the paper's text gives for a variant."""

    section: str
    geomean: float
    maximum: float | None = None
    maximum_at: str | None = None
    sign_is_known: bool = True


class PaperTable(BaseModel):
    """One table of the paper. `rows` is keyed by variant, then by benchmark."""

    title: str
    number: int | str
    figure: str | None = None
    baseline: str
    formula: Formula
    joins: dict[str, str] = {}
    labels: dict[str, str]
    columns: list[str] = []
    """The variants of a rival's table, whether or not we have their rows."""
    geomeans: dict[str, float] = Field({}, validation_alias=AliasChoices("geomeans", "averages"))
    """The last row, by the paper's own formula."""
    maxima: dict[str, float] = {}
    quoted: dict[str, Quoted] = {}
    rows: dict[str, dict[str, PaperRow]]

    def geomean_of_rows(self, variant: str, among: Container[str] | None = None) -> float | None:
        """What the printed overheads give by the 2021 formula."""
        overheads = (row.overhead_percent for row in self._column(variant, among).values())
        return arithmetic.geomean_percent(each for each in overheads if each is not None)

    @property
    def has_own_formula(self) -> bool:
        return self.formula != "iskios-2021"

    def by_own_formula(self, variant: str, among: Container[str] | None = None) -> float | None:
        """The geomean of the printed overheads, taken as this paper takes it."""
        overheads = (row.overhead_percent for row in self._column(variant, among).values())
        return arithmetic.GEOMEANS[self.formula](each for each in overheads if each is not None)

    def maximum(self, variant: str) -> float | None:
        """As the text gives it, or else from the rows."""
        overheads = (row.overhead_percent for row in self._column(variant, None).values())
        largest = max((each for each in overheads if each is not None), default=None)
        return self.maxima.get(variant, largest)

    def comparable_geomean(self, variant: str) -> float | None:
        """By the 2021 formula: as printed, or from the rows if the paper uses another."""
        if self.has_own_formula and variant in self.geomeans:
            return self.geomean_of_rows(variant)
        return self.geomeans.get(variant)

    def slowdown_geomean(self, variant: str, among: Container[str] | None = None) -> float | None:
        """The geomean slowdown, which the paper does not print, from its means."""
        return arithmetic.geomean_percent(
            arithmetic.slowdown_percent(self._over_baseline(benchmark, row), 1.0, row.better)
            for benchmark, row in self._column(variant, among).items()
        )

    def _over_baseline(self, benchmark: str, row: PaperRow) -> float:
        if row.mean and (base := self.rows[self.baseline][benchmark].mean):
            return row.mean / base
        return 1 + (row.overhead_percent or 0) / (100 if row.better == "lower" else -100)

    def _column(self, variant: str, among: Container[str] | None) -> dict[str, PaperRow]:
        rows = self.rows.get(variant, {})
        return rows if among is None else {name: rows[name] for name in rows if name in among}


class Breakdown(BaseModel):
    """A figure whose variants are not the columns of a table."""

    suite: str
    title: str
    variants: list[str]


class TracedWorkload(BaseModel):
    benchmark: str
    side: str
    shares: dict[str, float]


class SyscallTable(BaseModel):
    title: str
    number: int
    variant: str
    rows: list[TracedWorkload]


class Paper(BaseModel):
    """The paper's tables by suite, with their source."""

    citation: str
    year: int
    platform: str
    baseline: str
    variants: list[str]
    tables: dict[str, PaperTable]
    breakdowns: dict[str, Breakdown]
    syscalls: SyscallTable | None = None
    rival: str = ""
    """A rival's name, which sets its tables apart from the main paper's."""
    other_names: dict[str, str] = {}
    """Variants that are the same kernel as one in `variants`."""
    range_checks: dict[str, float] = {}

    def ran_in(self, variants: Collection[str]) -> bool:
        return any(name in variants for name in (*self.variants, *self.other_names))


@cache
def load_paper(name: PaperName | RivalName = "iskios-2021") -> Paper:
    """Join the description of the tables with their rows."""
    folder = data_root() / "experiments" / "papers"
    paper = yaml.safe_load((folder / f"{name}.yaml").read_bytes())
    for table in paper["tables"].values():
        table.setdefault("baseline", paper["baseline"])
        table.update(formula=paper["formula"], rows={})
    with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            column = paper["tables"][row["suite"]]["rows"].setdefault(row["variant"], {})
            column[row["benchmark"]] = {field: text for field, text in row.items() if text}
    return Paper.model_validate(paper)


def papers() -> list[Paper]:
    """The main one first."""
    return list(map(load_paper, get_args(PaperName)))


def rivals() -> list[Paper]:
    return list(map(load_paper, get_args(RivalName)))


def rival_with(suite: str) -> Paper | None:
    """The one that has this suite as a table."""
    return next((paper for paper in rivals() if suite in paper.tables), None)


def paper_of(baseline: str) -> Paper:
    """The one whose tables a report with this baseline follows."""
    return next((paper for paper in papers() if paper.baseline == baseline), load_paper())


def labels_of(suite: str) -> dict[str, str]:
    """The names and the order of a suite's rows, from whichever paper has it."""
    own = (p.tables[suite] for p in (*papers(), *rivals()) if suite in p.tables)
    joining = (table for p in rivals() for table in p.tables.values() if suite in table.joins)
    return next((table.labels for table in chain(own, joining)), {})
