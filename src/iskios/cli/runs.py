"""Commands that make runs and their reports."""

import os
import time
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console

from iskios import forecast, host_setup, playbook, progress
from iskios import overlay as user_overlay
from iskios.checks import matrix, results
from iskios.cli.options import (
    Accel,
    Backend,
    Config,
    NoAudit,
    Overlay,
    Profile,
    Suites,
    Tarball,
    Variants,
)
from iskios.compatibility import results as compatibility
from iskios.errors import HostError, IskiosError, UsageError
from iskios.guest import buildroot, libvirt_backend, qemu
from iskios.kernel import source, user_config, verdict
from iskios.measure import collect
from iskios.measure.plan import make_plan
from iskios.phoronix import locate

app = typer.Typer()


@app.command()
def reproduce(
    profile: Profile = "quick",
    variants: Variants = None,
    suites: Suites = None,
    out: Annotated[
        Path | None, typer.Option(help="The run's folder; name an earlier one to resume it.")
    ] = None,
    accel: Accel = "auto",
    backend: Backend = None,
    inventory: Annotated[
        Path | None, typer.Option(exists=True, help="An Ansible inventory of hosts to measure on.")
    ] = None,
    every_host: Annotated[
        bool, typer.Option("--every-host", help="Each host measures everything, not a share.")
    ] = False,
    repetitions: Annotated[int | None, typer.Option(min=1, help="For the wall clock.")] = None,
    builds: Annotated[
        int | None, typer.Option(min=1, help="How many to average, of each variant with a seed.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the steps.")] = False,
    overlay: Overlay = None,
    tarball: Tarball = None,
    config: Config = None,
    phoronix: Annotated[
        Path | None, typer.Option(help="A copy of the Phoronix Test Suite, for Table 1.")
    ] = None,
    image: Annotated[
        Literal["debian", "buildroot"], typer.Option(help="The guest that LMBench runs in.")
    ] = "debian",
    buildroot_tree: Annotated[
        Path | None, typer.Option("--buildroot", help="Your Buildroot, for --image buildroot.")
    ] = None,
    no_audit: NoAudit = False,
    running_kernel: Annotated[
        bool,
        typer.Option("--running-kernel", help="Measure the kernel that the host runs; no guests."),
    ] = False,
    emulate_wall: Annotated[bool, typer.Option(hidden=True)] = False,
) -> None:
    """Build the kernels, run the benchmarks and the protection checks, and write the report."""
    plan = make_plan(profile, variants, suites, repetitions, builds)
    run_dir = (out or Path("results", f"{profile}-{time.strftime('%Y%m%d-%H%M%S')}")).absolute()
    _refuse_foreign_folder(run_dir)
    kernel_tarball = source.user_tarball()
    if (image == "buildroot") != (buildroot_tree is not None):
        raise UsageError("--image buildroot and --buildroot DIR go together")
    if running_kernel and (variants or config or backend or buildroot_tree or accel != "auto"):
        raise UsageError(
            "--running-kernel builds and boots nothing",
            remedy="leave out --variants, --config, --accel, --backend and --image",
        )
    if inventory and user_config.chosen():
        raise UsageError(
            "--config does not reach other hosts", remedy="put the fragment in an overlay's variant"
        )
    os.environ[buildroot.VARIABLE] = str(buildroot_tree or "")
    if phoronix:
        os.environ[locate.VARIABLE] = str(phoronix)
    # With an inventory, these folders are on each host.
    if inventory is None:
        os.environ[buildroot.VARIABLE] = str(buildroot.folder() or "")
        if (copy := locate.find()) and copy.named:
            os.environ[locate.VARIABLE] = str(copy.folder)
    if dry_run:
        here = inventory is None
        if running_kernel:
            Console().print(forecast.of_running_kernel(plan, run_dir, on_this_host=here))
        else:
            Console().print(forecast.table(plan, accel, run_dir, on_this_host=here))
        return

    if inventory is None:
        host_setup.prepare()
    if inventory is None and qemu.uses_libvirt():
        progress.say(f"Guests run under {libvirt_backend.versions()}")
    progress.say(f"The run goes to {run_dir}; give that as --out to resume it.")
    playbook.play(
        {
            "iskios_profile": profile,
            "iskios_variants": ",".join(variant.name for variant in plan.variants),
            "iskios_suites": ",".join(plan.suites),
            "iskios_repetitions": str(plan.repetitions),
            "iskios_builds": str(builds or ""),
            "iskios_accel": accel,
            "iskios_out": str(run_dir),
            "iskios_host_prepared": str(inventory is None),
            "iskios_overlay": str(user_overlay.folder() or ""),
            "iskios_kernel_tarball": str(kernel_tarball or ""),
            "iskios_phoronix": os.environ.get(locate.VARIABLE, ""),
            "iskios_buildroot": os.environ[buildroot.VARIABLE],
            "iskios_backend": os.environ.get(qemu.BACKEND_VARIABLE, ""),
            "iskios_running_kernel": str(running_kernel),
            "iskios_every_host": str(every_host),
            "iskios_no_audit": os.environ.get(verdict.SKIP_VARIABLE, ""),
            "iskios_measure_options": ["--emulate-wall"] if emulate_wall else [],
        },
        inventory,
    )
    baseline = collect.baseline_of(run_dir, plan.baseline.name)
    _print_headline(run_dir, baseline, run_dir / "report/index.html")
    _raise_for_failures(run_dir)


def _raise_for_failures(run_dir: Path) -> None:
    """A failed check decides the exit status, but hides no failed benchmark."""
    try:
        collect.raise_for_failed_checks(run_dir)
        compatibility.raise_for_differences(run_dir)
    except IskiosError:
        try:
            collect.raise_for_failed_rows(run_dir)
        except HostError as error:
            progress.say(error.describe())
        raise
    collect.raise_for_failed_rows(run_dir)


def _refuse_foreign_folder(run_dir: Path) -> None:
    if run_dir.exists() and not run_dir.is_dir():
        raise UsageError(f"--out {run_dir} is not a folder")
    for name in ("measurements.csv", results.FILE):
        if (run_dir / name).exists() and not (run_dir / "raw").is_dir():
            raise UsageError(
                f"{run_dir} holds {name} without raw output, which a run would overwrite",
                remedy="choose another --out",
            )


@app.command()
def report(
    run_dir: Annotated[Path, typer.Argument(metavar="DIR")],
    baseline: Annotated[
        str | None, typer.Option(help="The variant to compare with, if not the paper's baseline.")
    ] = None,
) -> None:
    """Write DIR/report/ anew from DIR/measurements.csv and DIR/checks.json."""
    # pandas and SciPy take a second to load, which other commands need not pay.
    from iskios.report import generate
    from iskios.report.results import usual_baseline

    baseline = usual_baseline(run_dir) if baseline is None else baseline
    _print_headline(run_dir, baseline, generate(run_dir, baseline))


def _print_headline(run_dir: Path, baseline: str, page: Path) -> None:
    from iskios.report import headline

    checks = results.of_run(run_dir)
    print(matrix.render(checks) if checks else "Protection checks: not run.", end="\n\n")
    for summary in compatibility.of_run(run_dir):
        print(compatibility.describe(summary))
    Console().print(headline(run_dir, baseline))
    print(f"Report: {page}")
