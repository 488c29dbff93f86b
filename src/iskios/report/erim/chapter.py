"""ERIM's part of the report's pages, with what was not run."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from iskios.report import names
from iskios.report.erim import charts, paper, survey_tables, tables, targets
from iskios.report.erim.results import Results
from iskios.report.exhibits import Exhibit, Figure
from iskios.report.sheets import Sheet

TITLE = f"Tables and figures of {paper.NAME}"


def exhibits(found: Results, sheets: Mapping[str, Sheet], report_dir: Path) -> Iterator[Exhibit]:
    for anchor, title, needs in (
        (targets.ANCHOR, targets.TITLE, "ERIM's suites under emulation"),
        (survey_tables.RULES_ANCHOR, survey_tables.RULES_TITLE, "the suite erim-survey"),
        (survey_tables.SURVEY_ANCHOR, survey_tables.SURVEY_TITLE, "the suite erim-survey"),
        *((each.anchor, each.title, f"the suite {each.suite}") for each in tables.LAYOUTS),
    ):
        own = [sheet for stem, sheet in sheets.items() if names.without_clock(stem) == anchor]
        yield Exhibit(anchor, title, needs, own)
    for drawing in charts.DRAWINGS:
        drawn = [
            Figure(report_dir / f"{stem}.png", clock) for stem, clock, _ in drawing.charts(found)
        ]
        figures = [each for each in drawn if each.png.exists()]
        yield Exhibit(drawing.anchor, drawing.title, f"the suite {drawing.suite}", figures=figures)
    for number, system in paper.load().other_systems.items():
        title = f"{paper.NAME} {names.title('figure', number, f'NGINX against {system}')}"
        yield Exhibit(
            f"figure{number}-erim", title, "that system, which this project does not build"
        )
