"""The 2021 paper's own figures, read from experiments/papers/."""

import csv
from collections.abc import Container
from functools import cache

import yaml
from pydantic import BaseModel

from iskios.paths import data_root
from iskios.report import arithmetic
from iskios.report.arithmetic import Better


class PaperRow(BaseModel):
    """One benchmark on one variant, as printed."""

    mean: float
    unit: str
    better: Better
    overhead_percent: float | None = None
    spread: float | None = None
    spread_kind: str = ""

    @property
    def sd(self) -> float | None:
        if self.spread is not None and self.spread_kind == "rsd_percent":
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
    number: int
    figure: str | None = None
    baseline: str
    labels: dict[str, str]
    geomeans: dict[str, float] = {}
    quoted: dict[str, Quoted] = {}
    rows: dict[str, dict[str, PaperRow]]

    def geomean_of_rows(self, variant: str, among: Container[str] | None = None) -> float | None:
        """What the printed overheads give, which is not always the printed geomean."""
        overheads = (row.overhead_percent for row in self._column(variant, among).values())
        return arithmetic.geomean_percent(each for each in overheads if each is not None)

    def slowdown_geomean(self, variant: str, among: Container[str] | None = None) -> float | None:
        """The geomean slowdown, which the paper does not print, from its means."""
        base = self.rows[self.baseline]
        return arithmetic.geomean_percent(
            arithmetic.slowdown_percent(row.mean, base[benchmark].mean, row.better)
            for benchmark, row in self._column(variant, among).items()
        )

    def _column(self, variant: str, among: Container[str] | None) -> dict[str, PaperRow]:
        rows = self.rows[variant]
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
    platform: str
    baseline: str
    variants: list[str]
    tables: dict[str, PaperTable]
    breakdowns: dict[str, Breakdown]
    syscalls: SyscallTable


@cache
def load_paper() -> Paper:
    """Join the description of the tables with their rows."""
    folder = data_root() / "experiments" / "papers"
    paper = yaml.safe_load((folder / "iskios-2021.yaml").read_bytes())
    for table in paper["tables"].values():
        table.update(baseline=paper["baseline"], rows={})
    with (folder / "iskios-2021.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            column = paper["tables"][row["suite"]]["rows"].setdefault(row["variant"], {})
            column[row["benchmark"]] = {name: text for name, text in row.items() if text}
    return Paper.model_validate(paper)
