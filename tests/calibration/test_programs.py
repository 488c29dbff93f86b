"""The real programs, built with the real plugin. No test looks at how long anything took."""

import json
import subprocess
import sys

import pytest

from iskios.calibration import measuring, programs, results, settings, text
from iskios.guest import accelerator

CALLS_PER_TURN = {
    "leaf": 1,
    "several": 5,
    "chain": 9,
    "deep_chain": 49,
    "callers": 2,
    "random_callers": 2,
    "early_exit": 17 / 16,
    "siblings": 8,
    "call_sites": 8,
    "recursion": 31,
}
HAS_KEYS = "ospke" in accelerator.CPUINFO.read_text().split()


@pytest.fixture(scope="module")
def built():
    return programs.ensure(settings.load())


@pytest.fixture(scope="module")
def counted(built):
    return results.parse(built.run(0, 1, keys=False))


def test_every_sequence_makes_each_shapes_calls(counted):
    assert list(settings.load().shapes) == list(CALLS_PER_TURN)
    assert len(counted) == len(CALLS_PER_TURN) * len(settings.SEQUENCES)
    for (shape, _), [sample] in counted.items():
        period = 64 * CALLS_PER_TURN[shape]
        assert sample.calls == period * (20000 // period + 1), shape


@pytest.mark.parametrize("sequence", ["paper", "ours"])
def test_a_slot_is_written_only_when_its_return_address_changes(counted, sequence):
    [steady], [changing] = counted["chain", sequence], counted["call_sites", sequence]
    # Half of the calls come from changing sites, and each write takes two wrpkru.
    assert (steady.wrpkru, changing.wrpkru) == (0, changing.calls)


def test_each_sequence_has_its_own_instructions(built):
    code = {name: (built.folder / f"{name}.s").read_text() for name in settings.SEQUENCES}
    words = ("retq", "jmpq\t*%r10", "wrpkru", "__pkk_save_")
    assert {name: [word for word in words if word in own] for name, own in code.items()} == {
        "plain": ["retq"],
        "paper": ["jmpq\t*%r10", "wrpkru"],
        "ours": ["jmpq\t*%r10", "__pkk_save_"],
    }


def test_the_layouts_differ(built):
    assert len({path.read_bytes() for path in built.folder.glob("keys-[0-9]*")}) == programs.LAYOUTS


def test_the_command_reports_all_that_this_cpu_can_run():
    command = [sys.executable, "-m", "iskios", "calibrate", "--json", "--rounds", "1"]
    report = json.loads(subprocess.check_output(command))
    assert report["protection_keys"] == bool(report["ns_per_wrpkru"]) == HAS_KEYS
    assert [shape["name"] for shape in report["shapes"]] == list(CALLS_PER_TURN)
    for shape in report["shapes"]:
        for sequence, time in shape["ns_per_call"].items():
            assert bool(time) == (HAS_KEYS or not shape["writes_per_call"][sequence])


def test_without_keys_what_needs_them_is_not_run(monkeypatch):
    monkeypatch.setattr(programs.Programs, "have_keys", lambda _: False)
    measured = measuring.measure(rounds=1)
    lines = {line.split()[0]: line for line in text.render(measured).splitlines() if line}
    assert lines["call_sites"].count("not run") == 3
    assert "not run" not in lines["chain"]
    assert lines["wrpkru:"].startswith("wrpkru: not run")
    assert measured.ours_is_no_slower is not True
