"""Kernels, modules, programs and guests by variant name, for tests and scripts."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from iskios import variants
from iskios.guest import accelerator
from iskios.guest.job import Job, copies_of
from iskios.guest.machine import Machine
from iskios.guest.outcome import GuestError, GuestPanic, GuestTimeout, Result
from iskios.guest.programs import compile_program
from iskios.guest.qemu import Guest, log_folder
from iskios.kernel import build, module
from iskios.kernel.build import Kernel
from iskios.measure.plan import make_plan

__all__ = [
    "GuestError",
    "GuestPanic",
    "GuestTimeout",
    "Kernel",
    "Result",
    "build_kernel",
    "build_module",
    "compile_program",
    "run",
    "variants_under_test",
]


def variants_under_test() -> list[str]:
    """The variants of the profile in ISKIOS_TEST_PROFILE, which `make test-all` sets."""
    if profile := os.environ.get("ISKIOS_TEST_PROFILE"):
        return [variant.name for variant in make_plan(profile).variants]
    # pkk+scan shares a build with pkk.
    return [*(variant.name for variant in make_plan("quick").variants), "pkk+scan", "iskios"]


def build_kernel(variant: str) -> Kernel:
    return build.ensure(variants.find(variant))


def build_module(variant: str, source: Path) -> Path:
    return module.build_module(build_kernel(variant), source)


def run(
    variant: str,
    command: Sequence[str] | str,
    *,
    files: Iterable[Path] = (),
    cpus: int = 1,
    append: str = "",
    timeout: float = 120,
    cpu: str | None = None,
    accel: accelerator.Choice = "auto",
) -> Result:
    """Runs `command`, or a string as a shell script, as root in a fresh guest beside `files`."""
    chosen = variants.find(variant)
    job = Job(["sh", "-c", command] if isinstance(command, str) else command, copies_of(files))
    machine = Machine(accelerator.choose(accel, chosen), cpus, append, cpu)
    with log_folder() as folder:
        return Guest(chosen, build.ensure(chosen), machine, job).run(folder, timeout)
