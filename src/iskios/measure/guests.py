"""The guest that each kind of suite needs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from iskios import progress
from iskios.applications import job as applications
from iskios.applications.suite import (
    ApplicationsSuite,
    Size,
    SyscallsSuite,
    runnable_in,
)
from iskios.arches import Arch
from iskios.compatibility import job as compatibility
from iskios.compatibility.suite import CompatibilitySuite
from iskios.erim import job as erim
from iskios.erim.suite import ErimSuite
from iskios.guest import buildroot, pinning
from iskios.guest.job import Job
from iskios.guest.machine import Machine
from iskios.guest.qemu import Guest
from iskios.kernel.build import Kernel
from iskios.measure import lmbench
from iskios.measure.plan import Task
from iskios.measure.raw import Clock
from iskios.measure.suites import ChecksSuite, LmbenchSuite, SizeSuite, Suite
from iskios.phoronix import job as phoronix
from iskios.phoronix.suite import PhoronixSuite

_MAX_APPLICATION_CPUS = 4
_NAMED_AT_MOST = 10
_SECONDS_WITHOUT_A_GUEST = 2


def runnable(tasks: Iterable[Task], clock: Clock) -> list[Task]:
    """Leaves out the Phoronix profiles that this host cannot run, and says why."""
    kept = []
    left_out: dict[str, dict[str, None]] = defaultdict(dict)
    for task in tasks:
        if isinstance(task.suite, PhoronixSuite) and (
            obstacle := phoronix.obstacle(task.suite, counted=clock != "wall")
        ):
            left_out[obstacle][task.name] = None
        else:
            kept.append(task)
    for obstacle, names in left_out.items():
        what = ", ".join(names) if len(names) <= _NAMED_AT_MOST else f"{len(names)} Phoronix rows"
        progress.say(f"Not running {what}, because {obstacle}")
    return kept


def usual_seconds(suite: Suite) -> int:
    if isinstance(suite, SizeSuite | ChecksSuite):
        return _SECONDS_WITHOUT_A_GUEST
    if isinstance(suite, ApplicationsSuite) and not runnable_in(suite):
        return _SECONDS_WITHOUT_A_GUEST
    return suite.seconds


def lmbench_image() -> Path | None:
    """None for Debian's, which every other suite needs."""
    tree = buildroot.folder()
    return buildroot.ensure(tree) if tree else None


def job_for(suite: Suite, machine: Machine, clock: Clock, arch: Arch = "amd64") -> Job | None:
    if isinstance(suite, LmbenchSuite):
        return lmbench.job_for(suite, counted=machine.counted, busybox=bool(buildroot.folder()))
    if isinstance(suite, PhoronixSuite):
        return phoronix.job_for(suite, counted=machine.counted)
    if not (isinstance(suite, ApplicationsSuite | SyscallsSuite) and runnable_in(suite)):
        return None
    size: Size = "full" if clock == "wall" else "small"
    [application] = runnable_in(suite).values()
    return applications.job_for(
        application, size, traced=isinstance(suite, SyscallsSuite), arch=arch
    )


def pins_for(suite: Suite) -> tuple[int, ...]:
    return pinning.choose(1 if isinstance(suite, LmbenchSuite) else _MAX_APPLICATION_CPUS)


def _erim_guest(
    task: Task, suite: ErimSuite, kernel: Kernel, machine: Machine, clock: Clock
) -> Guest | None:
    """None where the part cannot run, so that its rows are skipped."""
    [part] = suite.benchmarks.values()
    pins = () if machine.counted else pinning.choose(part.cpus)
    if part.cpus > (len(pins) or 1):
        return None
    if part.needs_interception and erim.way_of(task.variant) == "none":
        return None
    job = erim.job_for(part, task.variant, "full" if clock == "wall" else "small")
    own_machine = replace(machine, cpus=part.cpus, pins=pins, counter_logs="boot")
    return Guest(task.variant, kernel, own_machine, job)


def guest_for(task: Task, kernel: Kernel, machine: Machine, clock: Clock) -> Guest | None:
    """None for a task that starts no guest of its own."""
    if isinstance(task.suite, CompatibilitySuite | PhoronixSuite | ErimSuite):
        task.variant.require_amd64(f"the suite {task.suite_name}")
    elif isinstance(task.suite, LmbenchSuite) and buildroot.folder():
        task.variant.require_amd64("the Buildroot image")
    if isinstance(task.suite, CompatibilitySuite):
        [part] = task.suite.benchmarks.values()
        own_machine = compatibility.machine_for(part, machine)
        return Guest(task.variant, kernel, own_machine, compatibility.job_for(part, kernel))
    if isinstance(task.suite, ErimSuite):
        return _erim_guest(task, task.suite, kernel, machine, clock)
    if not (job := job_for(task.suite, machine, clock, task.variant.arch)):
        return None
    is_lmbench = isinstance(task.suite, LmbenchSuite)
    if not machine.counted:
        pins = pins_for(task.suite)
        machine = replace(machine, cpus=len(pins), pins=pins)
    elif not is_lmbench:
        machine = replace(machine, counter_logs="boot")
    return Guest(task.variant, kernel, machine, job, lmbench_image() if is_lmbench else None)
