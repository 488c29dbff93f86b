"""Assemble index.html, which needs no other file to display, and the same as index.md."""

from collections.abc import Iterator
from pathlib import Path

from iskios.report import (
    clocks,
    earlier_paper,
    markup,
    names,
    notes,
    scan,
    syscalls,
    verdicts,
    views,
)
from iskios.report.erim import chapter as erim
from iskios.report.exhibits import Exhibit, Figure
from iskios.report.manifest import on_hosts, unaudited_variants
from iskios.report.paper import Paper, load_paper, rivals
from iskios.report.run import Run
from iskios.report.sheets import Sheet
from iskios.report.views import View


def render_pages(run: Run, laid_out: dict[str, Sheet], report_dir: Path) -> dict[str, str]:
    """Each page by its file name, with the figures that the notebooks left in `report_dir`."""
    tables, drawn = dict(laid_out), views.of_figures(run.comparisons)
    variants = [name for each in run.comparisons for name in each.variants]
    caveats = scan.on_unscanned(run.variants, run.manifest)
    beside = [paper for paper in rivals() if paper.ran_in(run.variants)]
    if any(each.clock == "model" for each in run.all_comparisons):
        caveats.insert(0, clocks.MODEL_LIMITS)
        if beside:
            caveats.insert(1, clocks.MODEL_LIMITS_WITH_KRX)
        if any(name.startswith("pti") for name in variants):
            caveats.insert(1, clocks.MODEL_LIMITS_WITH_PTI)
    paper = run.comparisons[0].source if run.comparisons else load_paper()
    chapters = _chapters(paper, beside, list(tables.values()), drawn, report_dir)
    if run.earlier:
        title = f"Tables and figures of the {earlier_paper.paper().year} paper"
        chapters[title] = list(_earlier_exhibits(run, tables, report_dir))
    if run.erim:
        own = {erim.TITLE: list(erim.exhibits(run.erim, tables, report_dir))}
        chapters = chapters | own if run.comparisons else own | chapters
    context = {
        "claims": tables.pop(names.CLAIMS_STEM),
        "verdicts": verdicts.failing_first(run.verdicts),
        "counts": verdicts.counts(run.verdicts),
        "meanings": verdicts.MEANINGS,
        "overview": tables.pop(names.OVERVIEW_STEM, None),
        "has_summary": bool(run.all_comparisons),
        "matrix": tables.pop(names.CHECKS_STEM, None),
        "checks": run.checks,
        "caveats": on_hosts(run.manifest)
        + caveats
        + views.on_limits(views.of_tables(run.comparisons), drawn),
        "chapters": chapters,
        "unaudited": unaudited_variants(run.manifest),
        "arithmetic": notes.on_arithmetic(paper),
        "rivals": list(map(notes.on_rival, beside)),
        "paper": paper,
        "manifest": run.manifest,
        "sources": [source.model_dump() for source in run.sources],
    }
    return {
        names.PAGE: markup.to_html("index.html.j2", **context),
        names.MARKDOWN_PAGE: markup.to_markdown_page("index.md.j2", **context),
    }


def _chapters(
    paper: Paper, beside: list[Paper], tables: list[Sheet], drawn: list[View], report_dir: Path
) -> dict[str, list[Exhibit]]:
    paper_tables = {each.anchor: each for each in _paper_tables(paper)}
    paper_figures = {each.anchor: each for each in _paper_figures(paper)}
    further: dict[str, Exhibit] = {}

    def exhibit(stem: str, title: str) -> Exhibit:
        if numbered := (paper_tables | paper_figures).get(stem.partition("-")[0]):
            return numbered
        anchor = names.without_clock(stem)
        return further.setdefault(anchor, Exhibit(anchor, title))

    for sheet in (each for each in tables if not each.rival):
        exhibit(sheet.stem, f"Table: {sheet.table.title}").sheets.append(sheet)
    for view in drawn:
        stem, clock = view.stem("figure"), clocks.describe(view.comparison.clock)
        if (png := report_dir / f"{stem}.png").exists():
            exhibit(stem, f"Figure: {view.subject}").figures.append(Figure(png, clock))
    whose = f" of the {paper.year} paper" if beside else ""
    return {
        **{f"Tables of {each.rival}": list(_rival_tables(each, tables)) for each in beside},
        f"Tables{whose}": sorted(paper_tables.values(), key=lambda each: each.anchor),
        f"Figures{whose}": sorted(paper_figures.values(), key=lambda each: each.anchor),
        **({"Beyond the paper": list(further.values())} if further else {}),
    }


def _earlier_exhibits(run: Run, sheets: dict[str, Sheet], report_dir: Path) -> Iterator[Exhibit]:
    paper, drawn = earlier_paper.paper(), run.earlier.views("figure")
    for each in (*_paper_tables(paper), *_paper_figures(paper)):
        anchor = earlier_paper.anchor(each.anchor)
        figures = [
            Figure(report_dir / f"{stem}.png", clocks.describe(view.comparison.clock))
            for stem, view in drawn.items()
            if stem.startswith(anchor) and (report_dir / f"{stem}.png").exists()
        ]
        own = [sheet for stem, sheet in sheets.items() if stem.startswith(anchor)]
        yield Exhibit(anchor, earlier_paper.titled(each.title), each.needs, own, figures)


def _paper_tables(paper: Paper) -> Iterator[Exhibit]:
    for suite, table in paper.tables.items():
        title = names.title("table", str(table.number), table.title)
        yield Exhibit(
            f"table{table.number}", title, f"the suite {' or '.join(table.joins or [suite])}"
        )
    if paper.syscalls:
        yield Exhibit(
            f"table{paper.syscalls.number}", syscalls.title(), "the traces in syscalls.csv"
        )


def _rival_tables(paper: Paper, tables: list[Sheet]) -> Iterator[Exhibit]:
    for suite, table in paper.tables.items():
        stem = f"table{table.number}-{suite}"
        yield Exhibit(
            stem,
            names.of_rival(paper, names.title("table", str(table.number), table.title)),
            f"the suite {' or '.join(table.joins)} on {table.baseline} and one of "
            f"{', '.join(table.columns)}",
            [sheet for sheet in tables if names.without_clock(sheet.stem) == stem],
        )


def _paper_figures(paper: Paper) -> Iterator[Exhibit]:
    for suite, table in paper.tables.items():
        if table.figure:
            title = names.title("figure", table.figure, table.title)
            needs = f"the suite {suite} on the baseline and another variant"
            yield Exhibit(f"figure{table.figure}", title, needs)
    for number, figure in paper.breakdowns.items():
        needs = f"the suite {figure.suite} on {' or '.join(views.own_variants(paper, number))}"
        yield Exhibit(f"figure{number}", names.title("figure", number, figure.title), needs)
