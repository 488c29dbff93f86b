"""The settings at the head of a claims file, which all its claims share."""

from typing import Annotated, Literal

from pydantic import Field

from iskios.datafiles import Record
from iskios.report.paper import PaperTable, load_paper

Percent = Annotated[float, Field(allow_inf_nan=False)]
Tolerance = Annotated[Percent, Field(ge=0)]
Share = Annotated[Percent, Field(gt=0, le=100)]


class Ties(Record):
    """A smaller difference, in percent, is none."""

    row: Tolerance
    geomean: Tolerance


class Terms(Record):
    formula: Literal["iskios-2021"]
    tables: Literal["iskios-2021"] | None = None
    baseline: str
    ties: Ties
    least_rows: Share

    def table(self, suite: str) -> PaperTable | None:
        return load_paper().tables.get(suite) if self.tables else None
