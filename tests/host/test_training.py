"""The list of hot calls, from a log written by hand."""

import re
from itertools import chain
from types import SimpleNamespace

import pytest

from iskios.datafiles import read_yaml
from iskios.kernel import plugin
from iskios.measure import suites
from iskios.paths import data_root
from iskios.profiling import call_rates, stacks, training

# read starts at 0xb0 with a block of 5 instructions. The call at 0xa9 goes there, that at 0xa5 is
# indirect, and 0xb8 is a later block.
CODE = SimpleNamespace(
    name_at=lambda address: {0xA: "entry", 0xB: "read"}[address >> 4],
    target_of_call={0xA9: 0xB0}.get,
    block_length={0xB0: 5}.get,
)
LOG = "50 0 b0 a9\n30 0 b8 a9\n15 0 b0 a5\n5 0 a0\n9000 0 0\n-\n1000 0 a0\n-\n"


def test_only_a_direct_calls_first_block_counts_and_user_code_does_not(tmp_path):
    (tmp_path / "log").write_text(LOG)
    assert list(call_rates.by_section(tmp_path / "log", CODE)) == [
        {("entry", "read"): pytest.approx(10 / 100 * 1e6)},
        {},
    ]


def test_a_call_gets_its_highest_rate_and_rare_or_nameless_ones_go():
    workloads = [
        {("b", "c"): 150.4, ("a", "rare"): 99, (stacks.UNNAMED, "c"): 500},
        {("b", "c"): 120, ("a", "c"): 100, ("a", "rare"): 99},
    ]
    lines = training.as_text(workloads).splitlines()
    assert [line for line in lines if not line.startswith("#")] == ["a c 100", "b c 150"]


def test_the_committed_list_is_one_that_the_plugin_reads():
    calls = [line for line in plugin.hot_calls().read_text().splitlines() if line[0] != "#"]
    assert len(calls) > 100
    assert all(re.fullmatch(r"\S+ \S+ \d+", line) for line in calls)


def test_no_timed_benchmark_runs_the_training_program():
    classes = read_yaml(data_root() / "experiments/training.yml", dict[str, list[str]])
    assert "pipe" in chain.from_iterable(classes.values())
    users = {
        name for name, suite in suites.load().items() if "stress-ng" in suite.model_dump_json()
    }
    assert {suites.load()[name].kind for name in users} == {"compatibility"}
