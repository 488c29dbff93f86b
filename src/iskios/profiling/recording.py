"""Runs one benchmark under the emulator, and keeps the stacks of what it timed."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from iskios import progress
from iskios.applications import output
from iskios.applications.suite import Application, ApplicationsSuite, runnable_in
from iskios.datafiles import look_up, read_text
from iskios.errors import HostError, UsageError
from iskios.guest.machine import COUNTS, STACKS, Machine
from iskios.guest.outcome import Result
from iskios.guest.qemu import log_folder
from iskios.kernel import build
from iskios.measure import counts, guests, lmbench, model, suites
from iskios.measure.plan import Task
from iskios.measure.row import NoFigure
from iskios.measure.suites import LmbenchSuite
from iskios.profiling import stacks
from iskios.profiling.stacks import Cost, Stack
from iskios.variants import Variant

# Times a suite's usual length. Following the calls slows the emulator further.
_PATIENCE = 120
_MIB = 1 << 20

Workload = LmbenchSuite | ApplicationsSuite
"""A suite that holds one benchmark."""


@dataclass(frozen=True)
class Profile:
    variant: str
    benchmark: str
    per: str
    """The amount of work that the costs are for."""
    stacks: dict[Stack, Cost]

    @property
    def total(self) -> Cost:
        return sum(self.stacks.values(), Cost())

    def by_function(self) -> dict[str, Cost]:
        """Without the functions that each one calls."""
        costs: dict[str, Cost] = defaultdict(Cost)
        for stack, cost in self.stacks.items():
            costs[stack[-1]] += cost
        return dict(costs)


def find(name: str) -> tuple[str, Workload]:
    """`name` is SUITE.BENCHMARK, or the benchmark alone if no other suite has its like."""
    known: dict[str, Workload] = {}
    for suite_name, suite in suites.load().items():
        if isinstance(suite, LmbenchSuite | ApplicationsSuite):
            for each in suite.benchmarks if isinstance(suite, LmbenchSuite) else runnable_in(suite):
                only = {"benchmarks": {each: suite.benchmarks[each]}}
                known[f"{suite_name}.{each}"] = suite.model_copy(update=only)
    matches = [full for full, suite in known.items() if name in suite.benchmarks]
    # A row that other suites borrow is one benchmark, which the shortest name stands for.
    if matches and all(known[m].benchmarks == known[matches[0]].benchmarks for m in matches):
        matches = [min(matches, key=len)]
    if len(matches) > 1:
        raise UsageError(f"several suites have '{name}'", f"choose from: {', '.join(matches)}")
    name = matches[0] if matches else name
    return name, look_up("benchmark", name, known)


def record(variant: Variant, name: str, workload: Workload) -> Profile:
    variant.require_amd64("a profile")
    kernel = build.ensure(variant)
    machine = Machine(counted=True, profiled=True)
    guest = guests.guest_for(Task(variant, name, workload, 1), kernel, machine, "instructions")
    assert guest
    with log_folder() as folder:
        with progress.step(f"Profiling {name} on {variant.name}", workload.seconds):
            guest.run(folder, workload.seconds * _PATIENCE)
        try:
            if isinstance(workload, LmbenchSuite):
                per, weights = _timed_loops(folder, workload)
            else:
                per, weights = _whole_workload(folder, *runnable_in(workload).values())
        except NoFigure as reason:
            message = f"{name} gave no figure on {variant.name}: {reason}"
            raise HostError(message, log=folder / "stdout") from reason
        costs = stacks.read(folder / STACKS, weights, stacks.function_names(kernel.vmlinux))
    return Profile(variant.name, name, per, costs)


def _lines_of(folder: Path, event: str) -> list[int]:
    events = counts.events(read_text(folder / COUNTS))
    return [line for line, (name, _) in enumerate(events) if name == event]


def _timed_loops(folder: Path, suite: LmbenchSuite) -> tuple[str, dict[int, float]]:
    [(name, benchmark)] = suite.benchmarks.items()
    result = Result.read(folder)
    if not (printed := lmbench.split_rows(result.stdout).get(name)):
        raise NoFigure(f"it never ran: {result.stderr.strip()}")
    figure = lmbench.figure(benchmark, printed)
    per, microseconds = ("operation", figure) if suite.better == "lower" else ("MiB", _MIB / figure)
    [intervals] = model.intervals_by_row(read_text(folder / COUNTS))
    instructions = microseconds * model.INSTRUCTIONS_PER_US
    weights = model.loop_weights(benchmark, intervals, suite.enough, instructions)
    # The first interval ends at the second reading of the time after the mark.
    first = _lines_of(folder, "mark")[0] + 2
    return per, {first + index: weight for index, weight in weights.items()}


def _whole_workload(folder: Path, application: Application) -> tuple[str, dict[int, float]]:
    # A workload that failed its own check has no profile worth showing.
    output.figure(folder, application, "instructions")
    return "run", {_lines_of(folder, "init" if application.span == "boot" else "mark")[-1]: 1}
