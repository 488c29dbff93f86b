"""Linux's selftests and stress-ng, on real kernels."""

import pytest

from iskios.compatibility import results

from ..selection import SHADOW_STACKS


@pytest.mark.parametrize("variant", SHADOW_STACKS)
def test_a_sample_gives_what_vanilla_gives_and_reaches_the_report(iskios, tmp_path, variant):
    selection = ["--variants", f"vanilla,{variant}", "--suites", "compatibility-sample"]
    measure = ["stage", "measure", *selection, "--accel", "tcg"]
    for command in (measure, ["stage", "collect"], ["report"]):
        done = iskios(*command, tmp_path)
        assert done.returncode == 0, done.stderr
    vanilla, ours = results.of_run(tmp_path)
    assert (ours.counts, ours.differences, vanilla.differences) == (vanilla.counts, [], [])
    assert ours.counts["pass"] >= 14
    table = (tmp_path / "report/table-compatibility.csv").read_text()
    assert f"compatibility-sample,{ours.variant},localhost,{ours.counts['pass']},0," in table


@pytest.mark.long
def test_every_difference_of_the_whole_profile_has_its_rule(iskios, tmp_path):
    done = iskios("reproduce", "--profile", "compatibility", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    summaries = results.of_run(tmp_path)
    assert len(summaries) == 9 and not any(each.parts_without_baseline for each in summaries)
