"""The steps that the playbook's roles call. Each prints "changed" or "ok"."""

import fcntl
import os
import signal
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from iskios import build_root, progress, version_lock
from iskios.bare_metal import runner as bare_metal
from iskios.cli import host_stages
from iskios.cli.options import Accel
from iskios.errors import UsageError
from iskios.guest import buildroot
from iskios.guest import image as guest_image
from iskios.kernel import build
from iskios.kernel import plugin as compiler_plugin
from iskios.measure import collect as collector
from iskios.measure import runner
from iskios.measure.plan import Plan, make_plan

app = typer.Typer(help="One idempotent step of `reproduce`.")
app.add_typer(host_stages.app)


@app.callback()
def _stop_with_reproduce() -> None:
    """Ansible leaves a running task behind when it is stopped. Sandboxes die with us."""

    def watch(relay: Path) -> None:
        # `reproduce` holds this lock until it stops or is killed.
        with suppress(FileNotFoundError), relay.open() as stream:
            fcntl.flock(stream, fcntl.LOCK_SH)
        os.kill(os.getpid(), signal.SIGTERM)

    if relay := os.environ.get(progress.RELAY_VARIABLE):
        threading.Thread(target=watch, args=[Path(relay)], daemon=True).start()


def _say_changed(changed: bool) -> None:
    print("changed" if changed else "ok")


def _plan(profile: str, variants: str, suites: str, repetitions: int = 0, builds: int = 0) -> Plan:
    """The playbook passes every option, and leaves those empty that the user did not set."""
    return make_plan(profile, variants or None, suites or None, repetitions or None, builds or None)


@app.command("build-root")
def make_build_root() -> None:
    missing = not build_root.entry().path.is_dir()
    if drift := version_lock.drift(build_root.ensure().versions):
        progress.say("\n  ".join(["These packages differ from the reference run's:", *drift]))
    _say_changed(missing)


@app.command()
def plugin(profile: str = "quick", variants: str = "", suites: str = "") -> None:
    root, missing = build_root.ensure(), False
    for variant in _plan(profile, variants, suites).variants:
        missing |= compiler_plugin.is_missing(root, variant)
        compiler_plugin.of(root, variant)
    _say_changed(missing)


@app.command()
def kernels(profile: str = "quick", variants: str = "", suites: str = "") -> None:
    missing = [v for v in _plan(profile, variants, suites).variants if not build.is_cached(v)]
    for variant in missing:
        build.ensure(variant)
    _say_changed(bool(missing))


@app.command()
def image() -> None:
    missing = not guest_image.entry(build_root.ensure()).path.is_dir()
    guest_image.ensure()
    if tree := buildroot.folder():
        missing |= not buildroot.entry(tree).path.is_dir()
        buildroot.ensure(tree)
    _say_changed(missing)


@app.command()
def measure(
    run_dir: Path,
    profile: str = "quick",
    variants: str = "",
    suites: str = "",
    repetitions: Annotated[int, typer.Option(min=0)] = 0,
    builds: Annotated[int, typer.Option(min=0)] = 0,
    host: str = "localhost",
    accel: Accel = "auto",
    emulate_wall: bool = False,
    running_kernel: bool = False,
) -> None:
    plan = _plan(profile, variants, suites, repetitions, builds)
    if running_kernel:
        _say_changed(bare_metal.measure(plan, run_dir, host) > 0)
    else:
        _say_changed(runner.measure(plan, run_dir, host, accel, emulate_wall=emulate_wall) > 0)


@app.command()
def collect(run_dir: Path) -> None:
    _say_changed(collector.collect(run_dir))


@app.command()
def report(run_dir: Path, profile: str = "quick", variants: str = "", suites: str = "") -> None:
    from iskios.report import generate

    try:
        with progress.step("Writing the report", 30):
            planned = _plan(profile, variants, suites).baseline.name
            generate(run_dir, collector.baseline_of(run_dir, planned))
    except UsageError:
        # If there is nothing to report, the failed benchmarks are the cause to name.
        collector.raise_for_failed_rows(run_dir)
        raise
    _say_changed(True)
