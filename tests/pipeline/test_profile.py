"""`iskios profile`, on real kernels."""

import csv

import pytest

from iskios import variants
from iskios.guest.machine import Machine
from iskios.kernel import build
from iskios.measure import guests, rows
from iskios.measure.plan import Task
from iskios.profiling import recording

from ..selection import SHADOW_STACKS


def stacks_in(path):
    lines = (line.rsplit(" ", 1) for line in path.read_text().splitlines())
    return {tuple(stack.split(";")): int(amount) for stack, amount in lines}


@pytest.mark.parametrize("benchmark", ["latency.signal", "bandwidth.file"])
def test_its_total_is_the_figure_that_a_run_measures(benchmark, tmp_path):
    variant, (name, suite) = variants.find("pkk"), recording.find(benchmark)
    task, kernel = Task(variant, name, suite, 1), build.ensure(variant)
    guests.guest_for(task, kernel, Machine(counted=True), "instructions").run(tmp_path, 600)
    measured = [
        row.value for row in rows._lmbench_rows(tmp_path, suite, ["instructions", "model"], None)
    ]
    if suite.better == "higher":
        measured = [2**20 / value for value in measured]
    total = recording.record(variant, name, suite).total
    # LMBench's own subtraction of loops is allowed as much.
    assert [total.instructions, total.cycles] == pytest.approx(measured, rel=0.02)
    assert total.wrpkru > 0


@pytest.mark.parametrize("ours", SHADOW_STACKS)
def test_it_follows_calls_through_context_switches_and_returns_without_ret(iskios, tmp_path, ours):
    out = tmp_path / "my profile"
    done = iskios("profile", ours, "latency.pipe", "--against", "vanilla", "--out", out)
    assert done.returncode == 0, done.stderr
    assert "not hardware time" in done.stdout and "difference" in done.stdout
    assert "pipe_read" in (out / "flame-graph.svg").read_text()

    for variant in (ours, "vanilla"):
        stacks = stacks_in(out / f"{variant}.folded")
        reading = {stack: amount for stack, amount in stacks.items() if "pipe_read" in stack}
        assert any("__switch_to_asm" in stack for stack in reading)
        assert not any("pipe_write" in stack for stack in reading)
        assert {stack[0] for stack in reading} == {"entry_SYSCALL_64"}
        assert all(stack.count("do_syscall_64") == 1 for stack in reading)

    with (out / "functions.csv").open() as stream:
        switching = {
            (row["variant"], row["function"]): float(row["wrpkru"])
            for row in csv.DictReader(stream)
            if float(row["wrpkru"]) > 0.5
        }
    assert {variant for variant, _ in switching} == {ours}
    # Each of two processes reads and writes.
    assert switching[ours, "entry_SYSCALL_64"] >= 4
