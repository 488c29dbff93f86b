"""Compares the verdicts on the paper's claims."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from iskios import claims
from iskios.compare.findings import Finding, Verdict
from iskios.compare.run import Run
from iskios.errors import UsageError
from iskios.report.results import load_comparisons, usual_baseline

GROUP = "claims"
_FILE = "report/claims.json"
_REMEDY = "write it anew with `iskios report`, or move it away"


class Claim(BaseModel):
    id: str
    verdict: Literal["holds", "fails", "needs-hardware", "not-run"]
    reason: str | None = None


_CLAIMS = TypeAdapter(list[Claim])


def compare(old: Run, new: Run, left_out: set[str], *, partial: bool = False) -> list[Finding]:
    """Both sides come from their reports, or else both are judged now, by the same rules."""
    reported = all((run.folder / _FILE).exists() for run in (old, new))
    before, after = (stored(run.folder) if reported else _judged(run) for run in (old, new))
    findings = []
    for name in after if partial else before | after:
        if name not in left_out:
            verdict, detail = _judge(before.get(name), after.get(name))
            findings.append(Finding(verdict, GROUP, name, detail))
    return findings


def stored(run_dir: Path) -> dict[str, Claim]:
    """The claims that the run's report has a verdict on."""
    path = run_dir / _FILE
    try:
        return _with_verdict(_CLAIMS.validate_python(json.loads(path.read_bytes())))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "top level"
        raise UsageError(f"{path}: {where}: {first['msg']}", _REMEDY) from error
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read {path}: {error}", _REMEDY) from error


def _judged(run: Run) -> dict[str, Claim]:
    baseline = usual_baseline(run.folder)
    has_baseline = any(key.variant == baseline for key in run.rows)
    comparisons = load_comparisons(run.folder, baseline) if has_baseline else []
    verdicts = claims.judge(run.folder, baseline, comparisons)
    return _with_verdict(_CLAIMS.validate_json(claims.as_json(verdicts)))


def _with_verdict(found: list[Claim]) -> dict[str, Claim]:
    return {claim.id: claim for claim in found if claim.verdict != "not-run"}


def _judge(old: Claim | None, new: Claim | None) -> tuple[Verdict, str]:
    was = old.verdict if old else "not-run"
    if new is None:
        return "regression", f"vanished: it was '{was}', and the new run has no verdict"
    if new.verdict == was:
        return ("note", "fails in both runs") if was == "fails" else ("same", was)
    detail = f"'{was}' became '{new.verdict}'" + (f": {new.reason}" if new.reason else "")
    if new.verdict == "fails":
        return "regression", detail
    return "improvement" if (was, new.verdict) == ("fails", "holds") else "note", detail
