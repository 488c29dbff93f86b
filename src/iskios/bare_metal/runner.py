"""Measures the kernel that this machine is running, into the same raw/ as a guest's."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from iskios import cache, progress
from iskios.applications.suite import ApplicationsSuite, runnable_in
from iskios.bare_metal import identity, sandbox
from iskios.bare_metal.identity import Identity
from iskios.compatibility.suite import CompatibilitySuite
from iskios.erim.suite import ErimSuite, SurveySuite
from iskios.errors import UsageError
from iskios.guest import machine
from iskios.guest.job import SCRIPT, Job
from iskios.measure import conditions, guests, provenance, raw, resume
from iskios.measure.plan import Plan, Task
from iskios.measure.raw import Clock, TaskRecord
from iskios.measure.suites import ChecksSuite, LmbenchSuite, SizeSuite, Suite
from iskios.variants import Variant

ONLY_IN_GUESTS = (ChecksSuite, CompatibilitySuite, ErimSuite, SurveySuite)
_PATIENCE = 60


def _obstacle(suite: Suite, kernel: Identity) -> str | None:
    if isinstance(suite, ONLY_IN_GUESTS):
        return "such tests belong in a throwaway guest"
    if isinstance(suite, SizeSuite):
        return None if kernel.sizes else "this kernel is not from `iskios build --deb`"
    if isinstance(suite, ApplicationsSuite) and any(
        application.span == "boot" for application in runnable_in(suite).values()
    ):
        return "each figure would take a reboot"
    if not isinstance(suite, LmbenchSuite) and os.geteuid():
        return "servers change their user, which only root may"
    return None


def plan_for(plan: Plan, kernel: Identity) -> Plan:
    variant = Variant(name=kernel.variant, description="", config=())
    return replace(plan, variants=[variant], only={})


def _tasks(plan: Plan, kernel: Identity, clock: Clock) -> Iterator[Task]:
    said = set()
    for task in guests.runnable(plan_for(plan, kernel).tasks(deterministic=False), clock):
        if not (obstacle := _obstacle(task.suite, kernel)):
            yield task
        elif (task.suite_name, obstacle) not in said:
            said.add((task.suite_name, obstacle))
            progress.say(f"Not running {task.name} or its like, because {obstacle}")


def _job(task: Task, clock: Clock) -> Job | None:
    return guests.job_for(task.suite, machine.Machine(), clock)


def _record(task: Task, kernel: Identity, clock: Clock) -> TaskRecord:
    job = _job(task, clock)
    return TaskRecord(
        variant=kernel.variant,
        suite=task.suite_name,
        repetition=task.repetition,
        clock="static" if isinstance(task.suite, SizeSuite) else clock,
        build=kernel.build,
        job_sha256=hashlib.sha256(job.archive()).hexdigest() if job else None,
        definition=task.suite,
    )


def _run(task: Task, job: Job, folder: Path, title: str) -> str | None:
    pins, seconds = guests.pins_for(task.suite), guests.usual_seconds(task.suite)
    raw.write(folder / conditions.FILE, conditions.observe(pins))
    (folder / SCRIPT).write_bytes(job.files[SCRIPT].data if SCRIPT in job.files else b"")
    with progress.step(title, seconds):
        return sandbox.run(job, pins, folder, seconds * _PATIENCE)


def _warm_up(tasks: list[Task], clock: Clock) -> None:
    for task in tasks:
        if job := _job(task, clock):
            for warning in conditions.observe(guests.pins_for(task.suite)).warnings():
                progress.say(f"warning: the timings will suffer, because {warning}")
            with tempfile.TemporaryDirectory(dir=cache.folder("guests")) as folder:
                _run(task, job, Path(folder), "Warming up")
            return


def measure(plan: Plan, run_dir: Path, host: str) -> int:
    """Returns the number of tasks that it had to run."""
    kernel, clock = identity.running(), identity.clock()
    progress.say(f"This machine runs {kernel.variant}; its clock counts as '{clock}'")
    words = (kernel.build.command_line or "").split()
    if missing := [word for word in machine.AS_IN_PAPER if word not in words]:
        progress.say(f"warning: unlike our guests, it was booted without {' '.join(missing)}")
    host_dir = raw.host_folder(run_dir, host)
    with resume.sole_writer(host_dir):
        if not (tasks := list(_tasks(plan, kernel, clock))):
            raise UsageError("none of these suites can measure the running kernel")
        work = {raw.task_folder(host_dir, t): (t, _record(t, kernel, clock)) for t in tasks}
        pending = {path: item for path, item in work.items() if not resume.is_done(path, item[1])}
        resume.refuse_other_kernels({path: record for path, (_, record) in pending.items()})
        facts = provenance.of_host("none", with_applications=plan.has_applications)
        resume.record_host(host_dir, facts)
        if clock == "wall":
            _warm_up([task for task, _ in pending.values()], clock)
        for folder, (task, record) in pending.items():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            error = None
            if job := _job(task, clock):
                error = _run(task, job, folder, f"Measuring {task}")
            elif isinstance(task.suite, SizeSuite):
                (folder / raw.SIZES_FILE).write_text(json.dumps(kernel.sizes) + "\n")
            raw.write(folder / raw.TASK_FILE, record.model_copy(update={"error": error}))
    return len(pending)
