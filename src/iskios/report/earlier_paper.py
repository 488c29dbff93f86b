"""The 2019 paper's numbered tables and figures, in a report that follows the 2021 paper.

They keep their own baseline, and their year sets their names apart.
"""

from dataclasses import dataclass, field
from pathlib import Path

from iskios.report import views
from iskios.report.comparison import Comparison
from iskios.report.paper import Paper, load_paper
from iskios.report.results import load_comparisons
from iskios.report.views import Kind, View


def paper() -> Paper:
    return load_paper("iskios-2019")


def titled(numbered_title: str) -> str:
    return f"{paper().year} {numbered_title}"


def anchor(numbered: str) -> str:
    """For example `table3-of-2019`."""
    return f"{numbered}-of-{paper().year}"


@dataclass(frozen=True)
class EarlierPaper:
    comparisons: list[Comparison] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.comparisons)

    def views(self, kind: Kind) -> dict[str, View]:
        """By the stem of their files."""
        divide = views.of_tables if kind == "table" else views.of_figures
        stems = ((v.stem(kind).partition("-"), v) for v in divide(self.comparisons) if v.number)
        return {f"{anchor(numbered)}-{rest}": view for (numbered, _, rest), view in stems}


def of_run(run_dir: Path, comparisons: list[Comparison]) -> EarlierPaper:
    baseline = paper().baseline
    is_beside = any(baseline in each.others and each.source == load_paper() for each in comparisons)
    found = load_comparisons(run_dir, baseline) if is_beside else []
    return EarlierPaper([each for each in found if each.source == paper() and each.counterpart])
