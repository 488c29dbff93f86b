"""Assemble index.html, which needs no other file to display."""

import base64
from dataclasses import dataclass
from pathlib import Path

from iskios.checks.results import Results
from iskios.report import clocks, markup, names, notes, protection, scan
from iskios.report.comparison import Comparison
from iskios.report.manifest import unaudited_variants
from iskios.report.overview import lay_out_overview
from iskios.report.paper import load_paper
from iskios.report.results import by_suite
from iskios.report.tables import Table, lay_out


@dataclass(frozen=True)
class _Figure:
    title: str
    stem: str
    png_base64: str


@dataclass(frozen=True)
class _Exhibit:
    """One suite on one clock."""

    table: Table
    table_stem: str
    figure: _Figure | None


def render_page(
    comparisons: list[Comparison],
    manifest: dict[str, object] | None,
    report_dir: Path,
    checks: Results | None = None,
) -> str:
    """The page, with the figures that the notebooks left in `report_dir` embedded."""
    suites = by_suite(comparisons)
    paper = load_paper()
    variants = [name for each in comparisons for name in each.variants]
    costs = scan.scan_costs(comparisons)
    return markup.to_html(
        "index.html.j2",
        overview=lay_out_overview(comparisons) if comparisons else None,
        checks=checks,
        matrix=protection.lay_out_matrix(checks) if checks else None,
        matrix_stem=names.CHECKS_STEM,
        unscanned=scan.on_unscanned(variants + (checks.variants if checks else []), manifest),
        scan_cost=scan.lay_out_costs(costs) if costs else None,
        scan_cost_stem=names.SCAN_COST_STEM,
        unaudited=unaudited_variants(manifest),
        model_limits=clocks.MODEL_LIMITS if any(c.clock == "model" for c in comparisons) else None,
        sections=[
            (names.subject(group[0]), [_exhibit(each, report_dir) for each in group])
            for group in suites.values()
        ],
        not_run=[table for suite, table in paper.tables.items() if suite not in suites],
        remarks=[notes.on_arithmetic()],
        paper=paper,
        manifest=manifest,
    )


def _exhibit(comparison: Comparison, report_dir: Path) -> _Exhibit:
    png = report_dir / f"{names.figure_stem(comparison)}.png"
    figure = None
    if png.exists():
        encoded = base64.b64encode(png.read_bytes()).decode()
        figure = _Figure(names.figure_title(comparison), png.stem, encoded)
    return _Exhibit(lay_out(comparison), names.table_stem(comparison), figure)
