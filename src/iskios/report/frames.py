"""Comparisons as CSV and as pandas frames.

A comparison may have a million cells, so they pass in blocks, a list for each column.
"""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from iskios.report import applications, notes
from iskios.report.comparison import Comparison
from iskios.report.measurements import GEOMEAN
from iskios.report.views import View
from iskios.spreadsheet import defuse

_PERCENT_COLUMNS = ("overhead_percent", "slowdown_percent", "ci_low", "ci_high")
_PAPER_FIELDS = ("mean", "unit", "overhead_percent")
SUMMARY_COLUMNS = (
    *("suite", "benchmark", "variant", "clock", "n", "mean", "sd", "unit"),
    *_PERCENT_COLUMNS,
)
TABLE_COLUMNS = (*SUMMARY_COLUMNS, "status", "lacks", *(f"paper_{name}" for name in _PAPER_FIELDS))
_NUMBER_COLUMNS = ("n", "mean", "sd", *_PERCENT_COLUMNS, "paper_mean", "paper_overhead_percent")
_BLOCK_ROWS = 20_000

Block = dict[str, list[Any]]  # A column that it lacks is empty.


def table_frame(comparison: Comparison) -> pd.DataFrame:
    """One row per benchmark and variant, then the geomeans, with the paper's figures beside."""
    return _frame(_table_blocks(comparison), TABLE_COLUMNS)


def summary_frame(comparisons: Iterable[Comparison]) -> pd.DataFrame:
    """The rows of summary.csv: our own figures, for whatever the run attempted."""
    return _frame(_summary_blocks(comparisons), SUMMARY_COLUMNS)


def to_csv(frame: pd.DataFrame) -> str:
    defused = frame.map(lambda cell: defuse(cell) if isinstance(cell, str) else cell)
    return defused.to_csv(index=False, float_format="%.12g", lineterminator="\n")


def summary_csv(comparisons: Iterable[Comparison]) -> Iterator[str]:
    return _csv(_summary_blocks(comparisons), SUMMARY_COLUMNS)


def table_csv(view: View) -> Iterator[str]:
    """A comparison's first table has every row and variant in its CSV, a further one its own."""
    comparison = view.comparison
    if not view.part:
        return _csv(_table_blocks(comparison), TABLE_COLUMNS)
    cells, variants = comparison.cells(), [comparison.baseline, *view.variants]
    cells = cells[cells["variant"].isin(variants) & cells["benchmark"].isin(view.benchmarks)]
    blocks = [*_with_paper(comparison, cells), _geomeans(comparison, variants)]
    return _csv(blocks, TABLE_COLUMNS)


def geomeans_csv(comparisons: Iterable[Comparison]) -> Iterator[str]:
    return _csv((_geomeans(each, each.others) for each in comparisons), TABLE_COLUMNS)


def _summary_blocks(comparisons: Iterable[Comparison]) -> Iterator[Block]:
    for comparison in comparisons:
        cells = comparison.cells()
        yield from _blocks(comparison, cells[cells["status"] != applications.NOT_RUN])
        yield _geomeans(comparison, comparison.variants)


def _table_blocks(comparison: Comparison) -> Iterator[Block]:
    absent = [n for n in applications.paper_rows(comparison) if n not in comparison.benchmarks]
    return chain(
        _with_paper(comparison, comparison.cells()),
        (_beside_paper(comparison, _absent_row(comparison, name)) for name in absent),
        [_geomeans(comparison, comparison.variants)],
        _rival_totals(comparison),
    )


def _rival_totals(comparison: Comparison) -> Iterator[Block]:
    if not (comparison.source.rival and (table := comparison.counterpart)):
        return
    variants = comparison.others
    averages = [comparison.geomean_by(table.formula, variant) for variant in variants]
    totals = {
        "average": (averages, map(table.geomeans.get, variants)),
        "maximum": (list(map(comparison.maximum, variants)), map(table.maximum, variants)),
    }
    geomeans = _geomeans(comparison, variants)
    shared = {name: geomeans[name] for name in geomeans if name not in _PERCENT_COLUMNS}
    for name, (ours, papers) in totals.items():
        yield shared | {
            "benchmark": [name] * len(variants),
            "overhead_percent": _rounded(ours),
            "paper_overhead_percent": list(papers),
        }


def _keys(comparison: Comparison, count: int) -> Block:
    return {"suite": [comparison.suite] * count, "clock": [comparison.clock] * count}


def _rounded(percents: Sequence[float | None]) -> list[float]:
    """Rounding hides the last bits, in which maths libraries differ; adding 0 turns -0 into 0."""
    return list((np.array(percents, dtype=float).round(6) + 0.0).tolist())


def _blocks(comparison: Comparison, cells: pd.DataFrame) -> Iterator[Block]:
    for start in range(0, len(cells), _BLOCK_ROWS):
        rows = cells.iloc[start : start + _BLOCK_ROWS]
        block: Block = {name: rows[name].tolist() for name in TABLE_COLUMNS if name in rows}
        block |= {name: _rounded(block[name]) for name in _PERCENT_COLUMNS}
        yield block | _keys(comparison, len(rows))


def _absent_row(comparison: Comparison, benchmark: str) -> Block:
    count = len(comparison.variants)
    constants = {"benchmark": benchmark, "n": 0, "status": applications.NOT_RUN}
    block: Block = {name: [value] * count for name, value in constants.items()}
    return block | {"variant": comparison.variants} | _keys(comparison, count)


def _with_paper(comparison: Comparison, cells: pd.DataFrame) -> Iterator[Block]:
    return (_beside_paper(comparison, block) for block in _blocks(comparison, cells))


def _beside_paper(comparison: Comparison, block: Block) -> Block:
    if comparison.suite == applications.SUITE:
        cells = zip(block["benchmark"], block["status"], strict=True)
        block["status"] = [applications.status(comparison.suite, *cell) for cell in cells]
    if comparison.paper:
        rows = list(map(comparison.paper_row, block["benchmark"], block["variant"]))
        for field in _PAPER_FIELDS:
            block[f"paper_{field}"] = [row and getattr(row, field) for row in rows]
    return block


def _geomeans(comparison: Comparison, variants: list[str]) -> Block:
    geomeans = [comparison.geomeans[variant] for variant in variants]
    absent = notes.absent_labels(comparison)
    lacks = ["; ".join([*geomean.lacks, *absent]) for geomean in geomeans]
    percents = [(g.overhead, g.slowdown, *(g.interval or (None, None))) for g in geomeans]
    return _keys(comparison, len(variants)) | {
        "benchmark": [GEOMEAN] * len(variants),
        "variant": variants,
        "n": [geomean.count for geomean in geomeans],
        **{name: _rounded([row[i] for row in percents]) for i, name in enumerate(_PERCENT_COLUMNS)},
        "status": ["incomplete" if each else "ok" for each in lacks],
        "lacks": lacks,
        "paper_overhead_percent": list(map(comparison.paper_geomean, variants)),
    }


def _frame(blocks: Iterable[Block], columns: Sequence[str]) -> pd.DataFrame:
    frame = pd.concat(map(pd.DataFrame, blocks), ignore_index=True).reindex(columns=list(columns))
    return frame.astype(
        {name: float for name in _NUMBER_COLUMNS if name in columns and name != "n"}
    )


def _csv(blocks: Iterable[Block], columns: Sequence[str]) -> Iterator[str]:
    """The text that `to_csv` would give, in pieces and several times as fast."""
    yield ",".join(columns) + "\n"
    for block in blocks:
        empty = [""] * len(block["suite"])
        cells = [_as_text(name, block[name]) if name in block else empty for name in columns]
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(zip(*cells, strict=True))
        yield text.getvalue()


def _as_text(column: str, cells: list[Any]) -> list[str]:
    if column in _NUMBER_COLUMNS:
        return ["" if cell is None or math.isnan(cell) else f"{cell:.12g}" for cell in cells]
    defused = {cell: defuse(cell or "") for cell in set(cells)}
    return [defused[cell] for cell in cells]
