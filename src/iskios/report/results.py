"""Load a run's measurements as one comparison per suite and clock."""

import ctypes
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from iskios.checks.results import FILE as CHECKS_FILE
from iskios.compatibility.results import FILE as COMPATIBILITY_FILE
from iskios.erim.counts import FILE as ERIM_FILE
from iskios.errors import UsageError
from iskios.report import clocks
from iskios.report.comparison import Comparison
from iskios.report.measurements import parse_frame, read_bytes
from iskios.report.paper import Paper, load_paper, paper_of, papers, rivals

_last_loaded: dict[tuple[bytes, str], list[Comparison]] = {}


def load_comparisons(run_dir: Path, baseline: str) -> list[Comparison]:
    """The paper's suites first, and within a suite its headline clock first.

    A run that holds only protection checks or compatibility tests has none.
    """
    path = run_dir / "measurements.csv"
    has_tests = any(
        (run_dir / name).exists() for name in (CHECKS_FILE, COMPATIBILITY_FILE, ERIM_FILE)
    )
    if has_tests and not path.exists():
        return []
    data = read_bytes(path)
    # The page, the headline and every notebook ask for the same run, which may be large.
    key = (hashlib.sha256(data).digest(), baseline)
    if key not in _last_loaded:
        _last_loaded.clear()
        frame = parse_frame(data, str(path), may_be_empty=has_tests)
        del data
        if frame.empty:
            return []
        _last_loaded[key] = _compare(frame, baseline, path)
        del frame
        _release_freed_memory()
    return list(_last_loaded[key])


def usual_baseline(run_dir: Path) -> str:
    """That of the first paper whose baseline the run has."""
    path, main = run_dir / "measurements.csv", load_paper().baseline
    # Only a run that names another paper's has to be parsed for this.
    baselines = [paper.baseline for paper in papers()]
    baselines += [table.baseline for paper in rivals() for table in paper.tables.values()]
    others = [name for name in dict.fromkeys(baselines) if name != main]
    if not path.is_file() or not any(name.encode() in read_bytes(path) for name in others):
        return main
    present = set(parse_frame(read_bytes(path), str(path), may_be_empty=True)["variant"])
    return next((name for name in (main, *others) if name in present), main)


def _release_freed_memory() -> None:
    """glibc would keep what the reading freed, about 150 MiB for a million rows."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _compare(frame: pd.DataFrame, baseline: str, path: Path) -> list[Comparison]:
    present = dict.fromkeys(frame["variant"].unique())
    if baseline not in present:
        raise UsageError(
            f"the baseline {baseline!r} is not a variant in {path}",
            remedy=f"measure it, or pass --baseline with one of: {', '.join(present)}",
        )
    paper = paper_of(baseline)
    order = dict.fromkeys([baseline, paper.baseline, *paper.variants, *present])
    variants = [variant for variant in order if variant in present]

    of_rivals = [c for each in rivals() if each.ran_in(present) for c in _of_rival(frame, each)]
    joined = {each.suite for each in of_rivals}
    frame = _with_joined_suites(_without_other_architecture(frame, baseline))
    grouped = frame.groupby(["suite", "clock"], observed=True, sort=False).indices
    measured = [
        Comparison(frame.iloc[grouped[suite, clock]], variants)
        for suite in dict.fromkeys([*paper.tables, *frame["suite"].unique()])
        for clock in clocks.DESCRIPTIONS
        if (suite, clock) in grouped and suite not in joined
    ]
    return measured + of_rivals


def _of_rival(frame: pd.DataFrame, paper: Paper) -> Iterator[Comparison]:
    """Its tables take their rows from the run's suites, and keep their own baselines."""
    for suite, table in paper.tables.items():
        variants = [table.baseline, *table.columns]
        rows = frame[frame["suite"].isin(table.joins) & frame["benchmark"].isin(table.labels)]
        for clock in clocks.DESCRIPTIONS:
            own = rows[rows["clock"] == clock]
            ran = set(own["variant"].unique())
            renamed = {other: name for other, name in paper.other_names.items() if name not in ran}
            own = own.assign(suite=suite, variant=own["variant"].astype(str).replace(renamed))
            if own["variant"].isin(table.columns).any():
                yield Comparison(own[own["variant"].isin(variants)], variants)


def _without_other_architecture(frame: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """A rival's table with a baseline of its own is about 32-bit kernels."""
    apart = {
        variant
        for paper in rivals()
        for table in paper.tables.values()
        if table.baseline != paper.baseline
        for variant in (table.baseline, *table.columns)
    }
    is_apart = frame["variant"].isin(apart)
    return frame if baseline in apart or not is_apart.any() else frame[~is_apart]


def _with_joined_suites(frame: pd.DataFrame) -> pd.DataFrame:
    """A paper's table may have one geomean over the rows of several suites."""
    variants, suites, parts = set(frame["variant"].unique()), set(frame["suite"].unique()), []
    for paper in (each for each in papers() if each.baseline in variants):
        for joined in paper.tables.keys() - suites:
            table = paper.tables[joined]
            for suite, prefix in table.joins.items():
                rows = frame[frame["suite"] == suite]
                rows = rows.assign(suite=joined, benchmark=prefix + rows["benchmark"].astype(str))
                parts.append(rows[rows["benchmark"].isin(list(table.labels))])
    return pd.concat([frame, *parts], ignore_index=True) if parts else frame


def by_suite(comparisons: list[Comparison]) -> dict[str, list[Comparison]]:
    """Group the comparisons, keeping their order."""
    suites = defaultdict(list)
    for comparison in comparisons:
        suites[comparison.suite].append(comparison)
    return dict(suites)
