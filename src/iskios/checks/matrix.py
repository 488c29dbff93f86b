"""The results as a matrix of check by variant, and its failures in words."""

from collections.abc import Sequence
from pathlib import Path

from iskios.checks import results
from iskios.checks.results import Cell, Results
from iskios.checks.verdict import Verdict

NOT_RUN = "not run"


def label(cell: Cell | None) -> str:
    if cell is None:
        return NOT_RUN
    return cell.result if cell.ok else f"FAIL:{cell.result}"


def tally(found: Results) -> str:
    judged = [cell for _, _, cell in found.cells() if cell.expected != "n/a"]
    return f"{sum(cell.ok for cell in judged)} of {len(judged)} results are as expected"


def render(found: Results) -> str:
    """Never wrapped or cut to a terminal's width, which would hide results."""
    rows = [["check", *found.variants]]
    for row in found.checks:
        rows.append([row.name, *(label(row.results.get(name)) for name in found.variants)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join([*lines, "", f"{tally(found)}."])


def as_text(verdicts: Sequence[Verdict]) -> str:
    return render(results.of_verdicts(verdicts))


def as_json(verdicts: Sequence[Verdict]) -> str:
    return results.of_verdicts(verdicts).as_json()


def describe_failure(verdict: Verdict) -> str:
    expected = verdict.expected
    cause = f" by {expected.by}" if expected.by else ""
    heading = f"{verdict.check.name} on {verdict.variant.name}: expected {expected.result}{cause}"
    return "\n  ".join([f"{heading}, but", *verdict.problems])


def write_log(verdict: Verdict, path: Path) -> None:
    path.write_text(f"probe: {verdict.check.probe}\n{verdict.observation}", encoding="utf-8")
