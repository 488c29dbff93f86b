"""The settings at the head of a claims file, which all its claims share."""

from typing import Annotated

from pydantic import Field

from iskios.datafiles import Record
from iskios.report.arithmetic import Formula
from iskios.report.paper import Paper, PaperTable, RivalName, load_paper
from iskios.variants import PaperName

Percent = Annotated[float, Field(allow_inf_nan=False)]
Tolerance = Annotated[Percent, Field(ge=0)]
Share = Annotated[Percent, Field(gt=0, le=100)]


class Ties(Record):
    """A smaller difference, in percent, is none."""

    row: Tolerance
    geomean: Tolerance


class Terms(Record):
    formula: Formula
    tables: PaperName | RivalName | None = None
    baseline: str
    ties: Ties
    least_rows: Share
    erim_setups: tuple[str, ...] = ()
    """ERIM's claims compare these in place of kernels."""

    @property
    def rival(self) -> Paper | None:
        """The paper, if its baseline is another's too and so does not show that it is meant."""
        paper = load_paper(self.tables) if self.tables else None
        return paper if paper and paper.rival else None

    def table(self, suite: str) -> PaperTable | None:
        return load_paper(self.tables).tables.get(suite) if self.tables else None
