"""The course of nights, with a bench that writes figures instead of measuring them."""

import json
from types import SimpleNamespace
from xml.etree import ElementTree

import pandas as pd
import pytest
import yaml

from iskios import checkout
from iskios.errors import HostError, UsageError
from iskios.kernel import build
from iskios.measure import guests
from iskios.nightly import measuring, night, schedule, store, trend, trend_plot

SUITES = {"description": "", "suites": ["latency"], "repetitions": 1}
PROFILES = {
    "quick": {"variants": ["vanilla"], **SUITES},
    "all": {"variants": ["vanilla", "pkk", "iskios"], **SUITES},
}
SHARES = {
    "one": {"variants": ["pkk"], "suites": ["latency"], "minutes": 30},
    "two": {"variants": ["iskios"], "suites": ["latency"], "minutes": 10},
    "empty": {"suites": ["size"], "minutes": 1},
}


@pytest.fixture
def bench(project, tmp_path, monkeypatch):
    (project / "experiments/profiles.yml").write_text(yaml.dump(PROFILES))
    for path in (project / "experiments/suites").iterdir():
        path.unlink()
    (project / "experiments/suites/latency.yml").write_text("kind: size")
    own = schedule.load().model_dump() | {"shares": SHARES, "nights_kept": 2}
    (project / "experiments/nightly.yml").write_text(yaml.dump(own, sort_keys=False))
    bench = SimpleNamespace(folder=tmp_path / "nightly", values={}, faults={}, claims={})
    bench.clock, bench.built, bench.commit = "model", True, "a"

    def measure(part, run_dir, settings):
        if fault := bench.faults.pop(part.name, None):
            raise fault
        lines = ["suite,benchmark,variant,repetition,value,unit,better,clock,status"]
        for variant in {"vanilla", *(name for _, name in part.cells)}:
            value = bench.values.get(variant, 100)
            status = "ok" if value else "failed"
            lines.append(f"latency,a,{variant},1,{value or ''},cycles,lower,{bench.clock},{status}")
        (run_dir / "report").mkdir(parents=True, exist_ok=True)
        (run_dir / "measurements.csv").write_text("\n".join(lines))
        claims = [{"id": name, "verdict": verdict} for name, verdict in bench.claims.items()]
        (run_dir / "report/claims.json").write_text(json.dumps(claims))

    def run(**options):
        with store.opened(bench.folder) as nights:
            result = night.run(nights, schedule.load(), **options)
        bench.state = nights.state
        bench.said = {each.title.partition(":")[0]: each.summary for each in result.outcomes}
        return result.exit_status

    def accept(share=None):
        with store.opened(bench.folder) as nights:
            return list(nights.accept(share))

    monkeypatch.setattr(measuring, "measure", measure)
    monkeypatch.setattr(build, "is_cached", lambda _: bench.built)
    monkeypatch.setattr(checkout, "commit", lambda: bench.commit)
    monkeypatch.setattr(trend_plot, "draw", lambda *_: None)
    bench.run, bench.accept = run, accept
    return bench


def test_shares_take_turns_and_each_first_run_is_a_baseline(bench):
    firsts = []
    for share in ("one", "two", "one", "two"):
        assert bench.run() == 0
        assert list(bench.said) == ["quick", share]
        firsts.append([name for name, said in bench.said.items() if "is the baseline" in said])
    assert firsts == [["quick", "one"], ["two"], [], []]


def test_a_regression_stays_until_it_is_accepted(bench):
    bench.run(share="one")
    bench.values["pkk"] = 110
    assert [bench.run(share="one"), bench.run(share="one")] == [1, 1]
    assert ElementTree.parse(bench.folder / "comparison.xml").getroot().get("failures") == "1"
    assert "a on pkk | +10.00%" in (bench.folder / "comparison.md").read_text()
    assert bench.accept() == ["quick", "one"]
    assert bench.run(share="one") == 0


def test_slow_drift_adds_up_against_the_baseline(bench):
    statuses = []
    for value in (100, 101.5, 103):
        bench.values["vanilla"] = value
        statuses.append(bench.run(share="none"))
    assert statuses == [0, 0, 1]


def test_what_was_accepted_for_quick_does_not_fail_a_share(bench):
    bench.claims["c"] = "holds"
    bench.run(share="one")
    bench.values["vanilla"], bench.claims["c"] = 150, "fails"
    assert bench.run(share="none") == 1
    bench.accept()
    assert bench.run(share="one") == 0


def test_an_earlier_share_is_accepted_only_by_name(bench):
    bench.run(share="one")
    bench.values["pkk"] = 110
    bench.run(share="one")
    bench.run(share="two")
    assert bench.accept() == ["quick", "two"]
    assert bench.run(share="one") == 1
    bench.run(share="two")
    assert bench.accept("one") == ["one"]
    assert bench.run(share="one") == 0


def test_a_first_run_with_a_failure_is_no_baseline(bench):
    bench.values["pkk"] = None
    assert bench.run() == 1
    assert list(bench.state.baselines) == ["quick"]


def test_another_clock_is_an_error_until_it_is_accepted(bench):
    bench.run()
    bench.clock = "wall"
    assert bench.run(share="none") == 2
    assert "across clocks" in bench.said["quick"]
    bench.accept()
    assert bench.run(share="none") == 0


def test_a_share_that_does_not_fit_is_put_off_and_keeps_its_place(bench):
    bench.built = False
    assert bench.run(minutes=40) == 0
    assert bench.said["one"] == "Put off: it needs about 42 minutes, and 37 are left."
    assert list(bench.state.baselines) == ["quick", "two"]
    bench.built = True
    bench.run(minutes=40)
    assert list(bench.said) == ["quick", "one"]


def test_a_share_that_this_host_cannot_run_wastes_no_night(bench, monkeypatch):
    def runnable(tasks, _):
        return [task for task in tasks if task.variant.name != "pkk"]

    monkeypatch.setattr(guests, "runnable", runnable)
    assert bench.run() == 0
    assert bench.said["one"] == "Put off: this host can run none of its benchmarks."
    assert list(bench.state.baselines) == ["quick", "two"]


def test_an_interrupted_night_resumes(bench):
    bench.faults["one"] = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        bench.run()
    bench.faults["one"] = measuring.OutOfTime("late")
    assert bench.run() == 3
    assert bench.run() == 0
    [only] = bench.state.nights
    assert (only.measured, only.finished) == (["quick", "one"], True)
    assert sorted(pd.read_csv(bench.folder / "trend.csv").variant) == ["pkk", "vanilla"]


@pytest.mark.parametrize("change", ["commit", "input"])
def test_a_night_is_not_resumed_after_a_change(bench, change):
    bench.faults["one"] = measuring.OutOfTime("late")
    bench.run()
    if change == "commit":
        bench.commit = "b"
    else:
        bench.faults["quick"] = measuring.Refused("another build")
    assert bench.run() == 0
    assert len(bench.state.nights) == 2


def test_a_broken_share_fails_the_night_but_not_the_rotation(bench):
    bench.faults["one"] = HostError("no disk")
    assert bench.run() == 3
    assert ElementTree.parse(bench.folder / "comparison.xml").getroot().get("errors") == "1"
    bench.run()
    assert list(bench.said) == ["quick", "two"]


def test_old_nights_go_but_baselines_and_the_trend_stay(bench):
    for _ in range(6):
        bench.run()
    assert sorted(path.name[:4] for path in bench.folder.glob("nights/*")) == [
        *("0001", "0002"),
        *("0005", "0006"),
    ]
    assert pd.read_csv(bench.folder / "trend.csv").night.nunique() == 6


def test_the_trend_shows_a_slowdown_and_names_its_clock(bench):
    for value in (100, 100, 120):
        bench.values["vanilla"] = value
        bench.run()
    figure = trend_plot.figure_of(trend.slowdowns(pd.read_csv(bench.folder / "trend.csv")))
    [axes] = figure.axes
    assert "Clock: model" in axes.get_title()
    points = [line.get_xydata().round(6).tolist() for line in axes.lines]
    assert sorted(points) == [[[0, 0], [1, 0], [2, 20]], [[0, 0], [2, 0]], [[1, 0]]]


def test_bad_usage_loses_nothing(bench):
    with pytest.raises(UsageError, match="no night to accept"):
        bench.accept()
    bench.run()
    with pytest.raises(UsageError, match="unknown share 'three'"):
        bench.run(share="three")
    with store.opened(bench.folder), pytest.raises(UsageError, match="another job"):
        bench.run()
    (bench.folder / "state.json").write_text("{")
    with pytest.raises(UsageError, match=r"state\.json is damaged"):
        bench.run()
    (bench.folder / "state.json").unlink()
    with pytest.raises(UsageError, match=r"has no state\.json"):
        bench.run()
    assert len(list(bench.folder.glob("nights/*/*/measurements.csv"))) == 2
