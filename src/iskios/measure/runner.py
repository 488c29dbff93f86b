"""Carries out a plan's tasks on this host, and skips those that a run already holds."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from iskios import progress, tools
from iskios.compatibility.suite import CompatibilitySuite
from iskios.erim import builds as erim
from iskios.erim import survey
from iskios.erim.suite import SurveySuite
from iskios.guest import accelerator
from iskios.guest.job import SCRIPT
from iskios.guest.machine import Machine
from iskios.guest.outcome import GuestError, GuestPanic
from iskios.guest.qemu import Guest, log_folder
from iskios.kernel import build, timing
from iskios.kernel.build import Kernel
from iskios.measure import (
    conditions,
    guests,
    protection,
    provenance,
    raw,
    read_counts,
    resume,
    size,
)
from iskios.measure.plan import Plan, Task
from iskios.measure.raw import Clock, TaskRecord
from iskios.measure.resume import lock_for as lock_for
from iskios.measure.suites import ChecksSuite, SizeSuite

# Times a suite's usual length. Each wrpkru flushes the emulator's TLB, and hosts get busy.
_PATIENCE = 60
# These are estimated for the slowest kernel, and a hang must not take the night.
_PATIENCE_WITH_TESTS = 5
_TIMED_CLOCKS = ("wall", "wall-emulated")
_MAX_GUESTS = 4  # keeps a run within 4 GiB


@dataclass(frozen=True)
class _Work:
    task: Task
    kernel: Kernel
    machine: Machine
    clock: Clock
    record: TaskRecord
    folder: Path

    def guest(self) -> Guest | None:
        """Made anew each time: the jobs of a whole plan would fill the memory."""
        return guests.guest_for(self.task, self.kernel, self.machine, self.clock)


def guests_at_once(*, counted: bool) -> int:
    """Counts do not depend on the host's load. Times do."""
    return untimed_guests_at_once() if counted else 1


def untimed_guests_at_once() -> int:
    return min(tools.cores(), _MAX_GUESTS)


def measure(
    plan: Plan, run_dir: Path, host: str, choice: accelerator.Choice, *, emulate_wall: bool = False
) -> int:
    """Returns the number of tasks that it had to run."""
    accel = "tcg" if emulate_wall else accelerator.choose(choice, plan.baseline)
    machine = Machine(accel, counted=accel == "tcg" and not emulate_wall)
    clock: Clock = "wall" if accel == "kvm" else "wall-emulated" if emulate_wall else "instructions"
    obstacle = None
    if accel == "tcg" and choice == "auto" and not emulate_wall:
        obstacle = accelerator.kvm_obstacle(plan.baseline)
        progress.say(f"Emulating, because {obstacle}")

    host_dir = raw.host_folder(run_dir, host)
    with resume.sole_writer(host_dir):
        tasks = guests.runnable(plan.tasks(deterministic=machine.counted), clock)
        work = [_prepare(task, machine, clock, raw.task_folder(host_dir, task)) for task in tasks]
        pending = [item for item in work if not resume.is_done(item.folder, item.record)]
        resume.refuse_other_kernels({item.folder: item.record for item in pending})
        facts = provenance.of_host(accel, obstacle, with_applications=plan.has_applications)
        if "i386" in plan.arches:
            facts = provenance.with_i386(facts, with_applications=plan.has_applications)
        if plan.has_erim:
            facts = facts.model_copy(update={"erim_packages": erim.versions()})
        resume.record_host(host_dir, facts)
        progress.say(f"{len(pending)} of {len(work)} measurements to make, on the clock '{clock}'")
        checks = [item for item in pending if isinstance(item.task.suite, ChecksSuite)]
        benchmarks = [item for item in pending if not isinstance(item.task.suite, ChecksSuite)]
        _warm_up([item for item in benchmarks if item.record.clock in _TIMED_CLOCKS])
        _carry_out_all(benchmarks, guests_at_once(counted=machine.counted))
        # Only now, when their load can disturb no timing.
        _carry_out_all(checks, untimed_guests_at_once())
    return len(pending)


def _warm_up(timed: list[_Work]) -> None:
    """Runs each variant's first guest for nothing, to warm the CPU and the host's caches."""
    warm: set[str] = set()
    for work in timed:
        if work.task.variant.name in warm or not (guest := work.guest()):
            continue
        if not warm:
            for warning in conditions.observe(guest.machine.pins).warnings():
                progress.say(f"warning: the timings will suffer, because {warning}")
        warm.add(work.task.variant.name)
        seconds = guests.usual_seconds(work.task.suite)
        step = progress.step(f"Warming up {work.task.variant.name}", seconds)
        # A guest that fails here fails again when it counts, and is on record then.
        with log_folder() as folder, suppress(GuestError), step:
            guest.run(folder, seconds * _PATIENCE)


def _carry_out_all(work: list[_Work], at_once: int) -> None:
    pool = ThreadPoolExecutor(at_once)
    try:
        list(pool.map(_carry_out, work))
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare(task: Task, machine: Machine, clock: Clock, folder: Path) -> _Work:
    kernel = build.ensure(task.variant)
    guest = guests.guest_for(task, kernel, machine, clock)
    job_sha256 = guest.job_sha256 if guest else None
    own_clock: Clock | None = "static" if isinstance(task.suite, SizeSuite) else clock
    if isinstance(task.suite, ChecksSuite):
        own_clock, job_sha256 = None, protection.inputs_digest(task.variant)
    elif isinstance(task.suite, CompatibilitySuite | SurveySuite):
        own_clock = None
    record = TaskRecord(
        variant=task.variant.name,
        suite=task.suite_name,
        repetition=task.repetition,
        clock=own_clock,
        build=provenance.of_build(task.variant, kernel),
        job_sha256=job_sha256,
        qemu_arguments=guest.arguments if guest else [],
        definition=task.suite,
    )
    return _Work(task, kernel, machine, clock, record, folder)


def _carry_out(work: _Work) -> None:
    if work.folder.exists():
        shutil.rmtree(work.folder)
    work.folder.mkdir(parents=True)
    record, suite = work.record, work.task.suite
    if guest := work.guest():
        if script := guest.job.files.get(SCRIPT):
            (work.folder / SCRIPT).write_bytes(script.data)
        if pins := guest.machine.pins:
            raw.write(work.folder / conditions.FILE, conditions.observe(pins))
        seconds = guests.usual_seconds(suite)
        is_test = isinstance(suite, CompatibilitySuite)
        # A test's panic is its result, and stays as a failed check does.
        try:
            with (
                progress.step(f"Measuring {work.task}", seconds),
                suppress(GuestPanic) if is_test else nullcontext(),
            ):
                guest.run(work.folder, seconds * (_PATIENCE_WITH_TESTS if is_test else _PATIENCE))
        except GuestError as error:
            progress.say(f"Measuring {work.task}: {error.message}")
            record = record.model_copy(update={"error": error.message})
    elif isinstance(suite, ChecksSuite):
        obstacle = protection.run(work.task.variant, work.machine.accel, work.folder)
        record = record.model_copy(update={"error": obstacle})
    elif isinstance(suite, SurveySuite):
        raw.write(work.folder / survey.FILE, survey.take())
    elif isinstance(suite, SizeSuite):
        seconds_to_build = timing.recorded(work.kernel.key)
        counts = read_counts.for_sizes(work.task.variant, work.kernel.vmlinux)
        sizes = {**size.of_kernel(work.kernel), **counts, "build_cpu_seconds": seconds_to_build}
        (work.folder / raw.SIZES_FILE).write_text(json.dumps(sizes) + "\n")
    raw.write(work.folder / raw.TASK_FILE, record)
