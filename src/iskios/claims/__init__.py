"""Gives each claim in experiments/claims/ a verdict from a run's results."""

from pathlib import Path

from iskios.claims import catalogue
from iskios.claims.evidence import Evidence
from iskios.claims.verdict import Verdict, as_json
from iskios.report.comparison import Comparison

__all__ = ["Verdict", "as_json", "judge"]


def judge(run_dir: Path, baseline: str, comparisons: list[Comparison]) -> list[Verdict]:
    """One verdict for each claim, in the order of the files.

    A claim is about its own paper's baseline, so the report's `baseline` changes no verdict.
    """
    evidence = Evidence.of_run(run_dir, comparisons)
    return [claim.judge(evidence, paper) for paper in catalogue.load() for claim in paper.claims]
