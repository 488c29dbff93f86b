"""Profiles, from logs written by hand."""

import pytest

from iskios.errors import HostError, UsageError
from iskios.profiling import flame_graph, recording, stacks, table
from iskios.profiling.recording import Profile
from iskios.profiling.stacks import Cost

LOG = "999 9 a\n-\n10 0 b a\n4 2 a\n-\n30 0 b a\n6 0 c b a\n-\n"
NAMES = {0xA: "entry", 0xB: "read", 0xC: "copy"}.get
OURS = Profile(
    "ours",
    "latency.read",
    "operation",
    {("entry",): Cost(4, 2), ("entry", "read"): Cost(10), ("entry", "read", "$copy$"): Cost(6)},
)
THEIRS = Profile(
    "theirs", "latency.read", "operation", {("entry",): Cost(4), ("entry", "gone"): Cost(70)}
)


def test_sections_are_weighted_and_subtracted(tmp_path):
    (tmp_path / "log").write_text(LOG)
    assert stacks.read(tmp_path / "log", {1: -1, 2: 0.5}, NAMES) == {
        ("entry", "read"): Cost(5, 0),
        ("entry",): Cost(-4, -2),
        ("entry", "read", "copy"): Cost(3, 0),
    }


def test_a_log_that_is_cut_short_is_refused(tmp_path):
    (tmp_path / "log").write_text(LOG[:-9])
    with pytest.raises(HostError, match="cut short"):
        stacks.read(tmp_path / "log", {2: 1}, NAMES)


def test_the_largest_differences_come_first_and_the_rest_still_add_up():
    assert [line.split() for line in table.as_text(OURS, THEIRS, top=2).splitlines()[1:]] == [
        ["function", "instructions", "wrpkru", "cycles", "theirs", "difference"],
        ["gone", "0.0", "0.0", "0.0", "70.0", "-70.0"],
        ["entry", "4.0", "2.0", "54.0", "4.0", "+50.0"],
        ["(2", "more)", "16.0", "0.0", "16.0", "0.0", "+16.0"],
        ["total", "20.0", "2.0", "70.0", "74.0", "-4.0"],
    ]


def test_a_box_spans_its_callees_and_names_stay_text(tmp_path):
    boxes = [(box.stack[-1], box.left, box.width) for box in flame_graph.boxes(OURS)]
    assert boxes == [("entry", 0, 70), ("read", 54, 16), ("$copy$", 64, 6)]
    flame_graph.draw(tmp_path / "graph.svg", OURS, THEIRS)
    assert ">$copy$<" in (tmp_path / "graph.svg").read_text()


@pytest.mark.parametrize(
    ("name", "found"),
    [("stat", "latency.stat"), ("bandwidth.pipe", "bandwidth.pipe"), ("nginx", "macro.nginx")],
)
def test_a_benchmark_is_found_with_or_without_its_suite(name, found):
    full, suite = recording.find(name)
    assert (full, list(suite.benchmarks)) == (found, [found.partition(".")[2]])


@pytest.mark.parametrize(
    ("name", "cause"), [("pipe", "several suites"), ("size.text", "unknown"), ("c-ray", "unknown")]
)
def test_other_names_are_refused(name, cause):
    with pytest.raises(UsageError, match=cause):
        recording.find(name)
