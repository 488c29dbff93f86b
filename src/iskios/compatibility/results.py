"""Compares each kernel's results with the baseline's, as compatibility.json holds them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import RootModel

from iskios.checks.table import Pattern
from iskios.compatibility import job, transcript
from iskios.compatibility.suite import CompatibilitySuite
from iskios.compatibility.transcript import Outcome
from iskios.datafiles import Record, read_yaml
from iskios.errors import IskiosError
from iskios.guest.outcome import Result

FILE = "compatibility.json"
_NAMED_AT_MOST = 40
_OWN_TESTS = ("/ends-as-it-should", "/log-is-clean")


class Rule(Record):
    """An entry of differences.yml."""

    reason: str
    only_with: str
    """The word of the boot line that brings the rule about."""
    tests: dict[Pattern, Outcome]


class Difference(Record):
    test: str
    baseline: Outcome | None
    """None where the run has no baseline for this part."""
    result: Outcome
    rule: str | None


class Summary(Record):
    suite: str
    variant: str
    host: str
    counts: dict[Outcome, int]
    parts_without_baseline: list[str]
    differences: list[Difference]

    @property
    def unexplained(self) -> list[Difference]:
        return [difference for difference in self.differences if not difference.rule]


class Summaries(RootModel[list[Summary]]):
    pass


@dataclass(frozen=True)
class Transcript:
    """One part, on one kernel."""

    host: str
    suite: str
    variant: str
    boot: str | None
    """None for unpatched Linux."""
    definition: CompatibilitySuite
    folder: Path

    @property
    def part(self) -> str:
        return next(iter(self.definition.benchmarks))

    def outcomes(self) -> dict[str, Outcome]:
        part = self.definition.benchmarks[self.part]
        return transcript.outcomes(self.part, part, Result.read(self.folder))


def rules() -> dict[str, Rule]:
    return read_yaml(job.folder() / "differences.yml", dict[str, Rule])


def _rule_for(test: str, result: Outcome, boot: str, known: Mapping[str, Rule]) -> str | None:
    for name, rule in known.items():
        if rule.only_with in boot.split() and any(
            result == outcome and re.fullmatch(pattern, test)
            for pattern, outcome in rule.tests.items()
        ):
            return name
    return None


def _differences(
    own: Transcript, baseline: Mapping[str, Outcome] | None, known: Mapping[str, Rule]
) -> Iterable[Difference]:
    seen = own.outcomes()
    for test in dict.fromkeys([*seen, *(baseline or ())]):
        result = seen.get(test, "missing")
        before = None if baseline is None else baseline.get(test, "missing")
        has_to_pass = own.definition.must_pass or test.endswith(_OWN_TESTS)
        if before not in (None, result) or (has_to_pass and result not in ("pass", "skip")):
            rule = _rule_for(f"{own.suite}/{test}", result, own.boot or "", known)
            yield Difference(test=test, baseline=before, result=result, rule=rule)


def summarise(transcripts: Iterable[Transcript]) -> list[Summary]:
    known = rules()
    baselines: dict[tuple[str, str, str], dict[str, Outcome]] = {}
    groups: dict[tuple[str, str, str], list[Transcript]] = defaultdict(list)
    for one in transcripts:
        groups[one.suite, one.variant, one.host].append(one)
        if one.boot is None:
            baselines.setdefault((one.host, one.suite, one.part), one.outcomes())
    return [
        Summary(
            suite=suite,
            variant=variant,
            host=host,
            counts=dict(sorted(Counter(o for p in parts for o in p.outcomes().values()).items())),
            parts_without_baseline=[
                p.part for p in parts if (host, suite, p.part) not in baselines
            ],
            differences=[
                difference
                for p in parts
                for difference in _differences(p, baselines.get((host, suite, p.part)), known)
            ],
        )
        for (suite, variant, host), parts in groups.items()
    ]


def of_run(run_dir: Path) -> list[Summary]:
    path = run_dir / FILE
    return read_yaml(path, list[Summary]) if path.exists() else []


def raise_for_differences(run_dir: Path) -> None:
    if failures := [
        f"\n  {summary.suite}/{d.test} on {summary.variant}: {d.result}, baseline {d.baseline}"
        for summary in of_run(run_dir)
        for d in summary.unexplained
    ]:
        raise IskiosError(
            "no design rule explains these results:" + "".join(failures[:_NAMED_AT_MOST]),
            remedy="read the guests' output in raw/; to try a part again, delete its folder",
            log=run_dir / FILE,
        )


def describe(summary: Summary) -> str:
    counts = ", ".join(f"{count} {outcome}" for outcome, count in summary.counts.items())
    forced = len(summary.differences) - len(summary.unexplained)
    line = f"{summary.suite} on {summary.variant}: {counts}"
    line += f"; {forced} differ by design, {len(summary.unexplained)} otherwise"
    if alone := summary.parts_without_baseline:
        line += f"; not compared, for want of a baseline: {', '.join(alone)}"
    return line
