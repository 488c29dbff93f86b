"""How the results of the compatibility suites are read and compared."""

import pytest

from iskios.compatibility import results
from iskios.compatibility.suite import CompatibilitySuite, Part
from iskios.errors import IskiosError

RULES = """
few-keys:
  reason: Programs have eight keys.
  only_with: keys=on
  tests: {'suite/part/keys(#\\d+)?': fail}
"""


def ran(name, status, output=""):
    return f"@begin {name}\n{output}\n@end {status}\n"


@pytest.fixture
def compare(project, tmp_path):
    (project / "experiments/compatibility/differences.yml").write_text(RULES)

    def compare(baseline, ours, *, boot="keys=on", console="", status="0\n", strict=False, **part):
        definition = CompatibilitySuite(
            kind="compatibility",
            must_pass=strict,
            benchmarks={"part": Part(script="s", seconds=1, **part)},
        )
        guests = {"ours": (boot, {"stdout": ours, "console": console, "status": status})}
        if baseline is not None:
            guests["vanilla"] = (None, {"stdout": baseline, "status": "0\n"})
        transcripts = []
        for variant, (line, files) in guests.items():
            (folder := tmp_path / variant).mkdir(exist_ok=True)
            for name, text in files.items():
                (folder / name).write_text(text)
            transcripts.append(results.Transcript("h", "suite", variant, line, definition, folder))
        return results.summarise(transcripts)[0]

    return compare


def unexplained(summary):
    return {d.test.removeprefix("part/"): (d.baseline, d.result) for d in summary.unexplained}


def test_equal_results_are_no_difference_even_if_they_fail(compare):
    both = ran("a", 0) + ran("b", 1) + ran("c", 4) + ran("d", 124)
    summary = compare(both, both)
    assert summary.counts == {"pass": 3, "fail": 1, "skip": 1, "timeout": 1}
    assert summary.differences == []
    assert set(unexplained(compare(both, both, strict=True))) == {"b", "d"}


def test_a_programs_own_results_are_compared_one_by_one(compare):
    before = ran("a", 0, "ok 1 at 0x1000\nok 2 b\nok 3 c\nok 4 d")
    after = ran("a", 0, "ok 1 at 0x2000\nnot ok 2 b\nok 3 # SKIP c")
    assert unexplained(compare(before, after)) == {
        "a#2": ("pass", "fail"),
        "a#3": ("pass", "skip"),
        "a#4": ("pass", "missing"),
    }


def test_a_rule_explains_only_its_result_on_kernels_that_have_it(compare):
    passed = ran("keys", 0)
    assert [d.rule for d in compare(passed, ran("keys", 1)).differences] == ["few-keys"]
    assert unexplained(compare(passed, ran("keys", 124)))
    assert unexplained(compare(passed, ran("keys", 1), boot="other=on"))


def test_a_warning_or_an_early_end_counts_without_a_baseline(compare):
    warned = compare(None, ran("a", 0), console="WARNING: CPU: 0 PID: 1 at x.c:1\n")
    assert (unexplained(warned), warned.parts_without_baseline) == (
        {"log-is-clean": (None, "fail")},
        ["part"],
    )
    assert "not compared" in results.describe(warned)
    assert "ends-as-it-should" in unexplained(compare(None, "@begin a\n", status=""))
    assert "ends-as-it-should" in unexplained(compare(None, ""))


@pytest.mark.parametrize(("cause", "expected"), [("guard page was hit", True), ("other", False)])
def test_an_expected_panic_needs_its_cause(compare, cause, expected):
    console = f"BUG: {cause}\nKernel panic - not syncing: fatal\n"
    summary = compare(None, "", console=console, status="", panic="guard page")
    assert (not unexplained(summary)) == expected


def test_an_unexplained_difference_fails_the_run(compare, tmp_path):
    def store(summary):
        (tmp_path / results.FILE).write_text(results.Summaries([summary]).model_dump_json())

    store(compare(ran("keys", 0), ran("keys", 1)))
    results.raise_for_differences(tmp_path)
    store(compare(ran("a", 0), ran("a", 1)))
    with pytest.raises(IskiosError, match="suite/part/a on ours: fail, baseline pass"):
        results.raise_for_differences(tmp_path)
