"""Gives each claim in experiments/claims/ a verdict from a run's results."""

from pathlib import Path

from iskios.claims import catalogue
from iskios.claims.evidence import Evidence
from iskios.claims.verdict import Verdict, as_json
from iskios.report.comparison import Comparison

__all__ = ["Verdict", "as_json", "judge"]


def judge(run_dir: Path, baseline: str, comparisons: list[Comparison]) -> list[Verdict]:
    """One verdict for each claim of each paper whose baseline the run has, or else of the first.

    A rival's are judged if the run has one of its variants, and ERIM's if it has one of its suites.

    A claim is about its own paper's baseline, so the report's `baseline` changes no verdict.
    """
    evidence = Evidence.of_run(run_dir, comparisons)
    ran = {name for each in comparisons for name in each.variants}
    ran.update(evidence.checks.variants if evidence.checks else ())
    papers = catalogue.load()
    baselines = ran & {paper.baseline for paper in papers} or {papers[0].baseline}
    has_erim = evidence.erim or any(
        "erim" in evidence.variants[n].declared for n in ran & {*evidence.variants}
    )

    def is_meant(paper: catalogue.PaperClaims) -> bool:
        if paper.erim_setups:
            return bool(has_erim)
        return paper.rival.ran_in(ran) if paper.rival else paper.baseline in baselines

    return [
        claim.judge(evidence, each) for each in filter(is_meant, papers) for claim in each.claims
    ]
