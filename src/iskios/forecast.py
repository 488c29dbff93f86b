"""What `reproduce` would do, with rough times and sizes."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from rich.table import Table

from iskios import build_root, progress
from iskios.applications import tree
from iskios.bare_metal import identity
from iskios.bare_metal import runner as bare_metal
from iskios.checks.runner import ESTIMATED_SECONDS
from iskios.compatibility.suite import CompatibilitySuite
from iskios.erim import builds as erim
from iskios.guest import accelerator, buildroot, image
from iskios.kernel import build, plugin, source
from iskios.measure import guests, raw, runner
from iskios.measure.plan import Plan
from iskios.measure.suites import ChecksSuite, Suite

# LMBench takes 11 samples on the wall clock, and some of its programs insist on long ones.
_WALL_SLOWDOWN = 4
_UNPACK = "Unpack Linux"


@dataclass(frozen=True)
class Step:
    title: str
    seconds: float
    megabytes: int
    done: bool


def _build_steps(plan: Plan, on_this_host: bool) -> list[Step]:
    root = build_root.ensure() if on_this_host and build_root.entry().path.is_dir() else None
    steps = [
        Step("Make the build root", build_root.SECONDS, 1500, bool(root)),
        Step(_UNPACK, source.SECONDS, 1700, bool(root and source.entry(root).path.is_dir())),
    ]
    if any(map(plugin.is_needed, plan.variants)):
        done = bool(root and not any(plugin.is_missing(root, v) for v in plan.variants))
        steps.append(Step("Build the compiler plugin", plugin.SECONDS, 5, done))
    for sharing in plan.builds:
        title = f"Build {', '.join(variant.name for variant in sharing)}"
        done = bool(root) and build.is_cached(sharing[0])
        steps.append(Step(title, build.estimated_seconds(), 150, done))
    if plan.has_applications:
        done = on_this_host and tree.entry().path.is_dir()
        steps.append(Step("Fetch and prepare the applications", tree.SECONDS, 2000, done))
    if plan.has_erim:
        done = on_this_host and erim.tree_entry().path.is_dir()
        steps.append(Step("Fetch and build ERIM's applications", erim.SECONDS, 900, done))
    if "i386" in plan.arches:
        last = tree.entry("i386") if plan.has_applications else build_root.entry_for_guests("i386")
        done = on_this_host and last.path.is_dir()
        steps.append(Step("Fetch Debian's i386 programs, and Bochs", tree.SECONDS, 1500, done))
    if on_this_host and (own := buildroot.folder()):
        done = buildroot.entry(own).path.is_dir()
        steps.append(Step("Build the Buildroot image", buildroot.SECONDS, 8000, done))
    done = bool(root and image.entry(root).path.is_dir())
    return [*steps, Step("Make the guest image", image.SECONDS, 40, done)]


def _further_builds(plan: Plan, counted: bool, on_this_host: bool) -> list[Step]:
    tasks = plan.tasks(deterministic=counted)
    further = dict.fromkeys(task.variant for task in tasks if task.variant.seed > 1)
    return [
        Step(
            f"Build {variant.name} with seed {variant.seed}",
            build.estimated_seconds(),
            150,
            done=on_this_host and build.is_cached(variant),
        )
        for variant in further
    ]


def _measuring_steps(plan: Plan, counted: bool, host_dir: Path) -> list[Step]:
    pace = 1 / runner.guests_at_once(counted=True) if counted else _WALL_SLOWDOWN
    clock: raw.Clock = "instructions" if counted else "wall"
    runnable = guests.runnable(plan.tasks(deterministic=counted), clock)
    steps = []
    for name, suite in plan.suites.items():
        if not (tasks := [task for task in runnable if task.suite_name == name]):
            continue
        open_ = [t for t in tasks if not (raw.task_folder(host_dir, t) / raw.TASK_FILE).exists()]
        left = len(open_)
        title = f"Measure {name}"
        seconds: float = sum(guests.usual_seconds(task.suite) for task in open_)
        # Tests take their own time on any clock.
        seconds *= min(pace, 1) if isinstance(suite, CompatibilitySuite) else pace
        if isinstance(suite, ChecksSuite):
            title = "Run the protection checks"
            seconds = math.ceil(left / runner.untimed_guests_at_once()) * ESTIMATED_SECONDS
        steps.append(Step(f"{title}: {left} of {len(tasks)} left", seconds, 1, not left))
    return steps


def table(plan: Plan, accel: accelerator.Choice, run_dir: Path, *, on_this_host: bool) -> Table:
    counted = accel == "tcg" or (accel == "auto" and accelerator.host_obstacle() is not None)
    steps = [
        *_build_steps(plan, on_this_host),
        *_further_builds(plan, counted, on_this_host),
        *_measuring_steps(plan, counted, raw.host_folder(run_dir, "localhost")),
    ]
    clock = "under emulation" if counted else "under KVM, if the probe allows it"
    return _lay_out(steps, clock, on_this_host)


def of_running_kernel(plan: Plan, run_dir: Path, *, on_this_host: bool) -> Table:
    without_kernels = _build_steps(replace(plan, variants=[]), on_this_host)
    timed: dict[str, Suite] = {
        n: s for n, s in plan.suites.items() if not isinstance(s, bare_metal.ONLY_IN_GUESTS)
    }
    alone = replace(bare_metal.plan_for(plan, identity.running()), suites=timed)
    steps = [
        *(step for step in without_kernels if step.title != _UNPACK),
        *_measuring_steps(alone, False, raw.host_folder(run_dir, "localhost")),
    ]
    return _lay_out(steps, "for the running kernel", on_this_host)


def _lay_out(steps: list[Step], clock: str, on_this_host: bool) -> Table:
    steps = [*steps, Step("Write the report", 30, 5, done=False)]
    left = [step for step in steps if not step.done]
    total = Step("Total", sum(s.seconds for s in left), sum(s.megabytes for s in left), done=False)
    where = "" if on_this_host else ", for each host if it is like this one and has no cache"
    result = Table("step", "time", "disk", box=None, caption=f"Estimates {clock}{where}")
    for step in [*steps, total]:
        cost = (
            ("done", "") if step.done else (progress.duration(step.seconds), f"{step.megabytes} MB")
        )
        result.add_row(step.title, *cost)
    return result
