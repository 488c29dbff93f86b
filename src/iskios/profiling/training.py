"""Learns which of the kernel's calls are hot, from workloads that no report shows."""

from collections.abc import Iterable, Mapping
from itertools import chain

from iskios import progress, variants
from iskios.compatibility import job
from iskios.compatibility.suite import Part
from iskios.datafiles import read_text, read_yaml
from iskios.errors import HostError
from iskios.guest.machine import COUNTS, STACKS, Machine
from iskios.guest.qemu import Guest, log_folder
from iskios.kernel import build
from iskios.measure import counts
from iskios.paths import data_root
from iskios.profiling import call_rates, stacks
from iskios.profiling.call_rates import Call

# For a rarer call, the plugin's threshold would be hardly above clang's own.
_LEAST_RATE = 100
_SECONDS_EACH = 10
_HEADER = (
    "# Written by `make train`. A caller, its callee, and their calls in a million instructions\n"
    "# of the kernel, in the training workload that had the most.\n"
)


def as_text(workloads: Iterable[Mapping[Call, float]]) -> str:
    """The highest rate counts, so that each kind of work gets its own hot path."""
    highest: dict[Call, float] = {}
    for call, rate in chain.from_iterable(workload.items() for workload in workloads):
        if stacks.UNNAMED not in call:
            highest[call] = max(rate, highest.get(call, 0))
    return _HEADER + "".join(
        f"{caller} {callee} {rate:.0f}\n"
        for (caller, callee), rate in sorted(highest.items())
        if rate >= _LEAST_RATE
    )


def hot_calls() -> str:
    classes = read_yaml(data_root() / "experiments/training.yml", dict[str, list[str]])
    stressors = tuple(chain.from_iterable(classes.values()))
    part = Part(
        script="training",
        arguments=stressors,
        files=("usr/bin/stress-ng",),
        seconds=_SECONDS_EACH * len(stressors),
    )
    variant = variants.find("vanilla")
    kernel = build.ensure(variant)
    machine = Machine(counted=True, profiled=True, counter_logs="boot")
    with log_folder() as folder:
        with progress.step(f"Running {len(stressors)} stressors", part.seconds):
            guest = Guest(variant, kernel, machine, job.job_for(part, kernel))
            result = guest.run(folder, part.seconds * 10)
        if result.status:
            raise HostError(f"a stressor failed: {result.stderr.strip()}", log=folder / "stdout")
        events = [name for name, _ in counts.events(read_text(folder / COUNTS))]
        sections = call_rates.by_section(folder / STACKS, call_rates.Code(kernel.vmlinux))
        marked = [rates for event, rates in zip(events, sections, strict=False) if event == "mark"]
    # The first mark ends the boot.
    return as_text(marked[1:])
