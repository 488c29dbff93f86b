"""Runs the checks on one variant, with one boot for each machine that they name."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from iskios import progress
from iskios.arches import Arch
from iskios.checks import symbols, table, transcript, verdict
from iskios.checks.table import Check, Setup
from iskios.checks.transcript import Observation
from iskios.checks.verdict import Verdict
from iskios.erim import job as erim
from iskios.errors import HostError
from iskios.guest import accelerator, image
from iskios.guest.job import Job, copies_of
from iskios.guest.machine import Machine
from iskios.guest.outcome import GuestError, Result
from iskios.guest.programs import compile_program
from iskios.guest.qemu import Guest, log_folder
from iskios.kernel import build
from iskios.kernel.build import Kernel
from iskios.kernel.module import build_module
from iskios.variants import Variant

ESTIMATED_SECONDS = 180
_STALL_SECONDS = 300
# Each call then runs two wrpkrus, and each of those flushes the emulator's TLB.
_SLOWDOWN_WITHOUT_SWO = 10


class _Stalled(Exception):
    pass


def _stall_seconds(variant: Variant) -> float:
    writes_at_every_call = {"shadow-stack=on", "swo=off"} <= set(variant.boot.split())
    return _STALL_SECONDS * (_SLOWDOWN_WITHOUT_SWO if writes_at_every_call else 1)


def _watchdog(folder: Path, limit: float) -> Callable[[], None]:
    """Limits the boot and each probe, not their sum, which differs tenfold between variants."""
    begun, since = 0, time.monotonic()

    def watch() -> None:
        nonlocal begun, since
        if (now_begun := transcript.probes_begun(Result.read(folder))) != begun:
            begun, since = now_begun, time.monotonic()
        elif time.monotonic() - since > limit:
            raise _Stalled

    return watch


@dataclass(frozen=True)
class _Bench:
    """A kernel, and the probes that were built for it."""

    variant: Variant
    kernel: Kernel
    accel: accelerator.Choice
    files: Sequence[Path]
    load_module: str

    def observe(self, setup: Setup, probes: Sequence[str]) -> dict[str, Observation]:
        """A probe that takes the kernel down costs the others a new boot, not their result."""
        seen: list[Observation] = []
        while remaining := probes[len(seen) :]:
            seen += transcript.observations(self._boot(setup, remaining), len(remaining))
        return dict(zip(probes, seen, strict=True))

    def _job(self, setup: Setup, probes: Sequence[str]) -> Job:
        files, steps = list(self.files), []
        if setup.packages:
            packages = image.extra_packages(setup.packages)
            files.append(packages)
            # Hard links take no time and no memory, and the image's own files stay.
            steps.append(f"cp --archive --link --no-clobber {packages.name}/. /")
        if setup.module:
            steps.append(self.load_module)
        script = " && ".join([*steps, 'exec sh run-probes.sh "$@"'])
        commands = (symbols.with_addresses(probe, self.kernel) for probe in probes)
        overlay = erim.for_checks(self.variant) if setup.erim else {}
        return Job(["sh", "-c", script, "sh", *commands], copies_of(files), overlay=overlay)

    def _boot(self, setup: Setup, probes: Sequence[str]) -> Result:
        accel = "tcg" if setup.cpu or setup.bochs else accelerator.choose(self.accel, self.variant)
        machine = Machine(
            accel, setup.cpus, setup.append, setup.cpu, bochs=setup.bochs, in_turn=setup.in_turn
        )
        guest = Guest(self.variant, self.kernel, machine, self._job(setup, probes))
        with log_folder() as folder:
            # Some checks expect a panic, and the others report it, or a hang, with its log.
            with suppress(GuestError, _Stalled):
                guest.run(folder, None, _watchdog(folder, _stall_seconds(self.variant)))
            result = Result.read(folder)
            if result.status:
                raise HostError(
                    f"the probes did not start on {self.variant.name}: {result.stderr.strip()}",
                    remedy="look for the kernel's reason at the end of the log",
                    log=folder / "console",
                )
        return result


def probe_files(kernel: Kernel, arch: Arch = "amd64") -> list[Path]:
    """What a guest gets, with the probe module first."""
    modules, programs = ("*", "*") if arch == "amd64" else ("unprotected", "ask")
    return [
        build_module(kernel, table.folder() / "module"),
        table.folder() / "run-probes.sh",
        *(build_module(kernel, path.parent) for path in table.sources(f"module/{modules}/Kbuild")),
        *table.sources("scripts/*"),
        *(
            compile_program(c, ["-std=gnu23"], arch)
            for c in table.sources(f"programs/{programs}.c")
        ),
    ]


def _prepare(variant: Variant, kernel: Kernel, accel: accelerator.Choice) -> _Bench:
    files = probe_files(kernel, variant.arch)
    load_module = " ".join(
        ["insmod", files[0].name, *symbols.module_parameters(kernel, variant.arch)]
    )
    return _Bench(variant, kernel, accel, files, load_module)


def run(
    variant: Variant, checks: Sequence[Check], accel: accelerator.Choice = "auto"
) -> list[Verdict]:
    kernel = build.ensure(variant)
    applicable = [check for check in checks if check.expected_of(variant).result != "n/a"]
    # What is meant to end in a panic goes last, which saves a boot.
    applicable.sort(key=lambda check: check.expected_of(variant).ends == "panic")

    verdicts: dict[str, Verdict] = {}
    with progress.step(f"Checking {variant.name}", ESTIMATED_SECONDS):
        bench = _prepare(variant, kernel, accel)
        for setup in filter(None, dict.fromkeys(check.setup_for(variant) for check in applicable)):
            together = [check for check in applicable if check.setup_for(variant) == setup]
            seen = bench.observe(setup, list(dict.fromkeys(check.probe for check in together)))
            verdicts |= {c.name: verdict.judge(c, variant, seen[c.probe]) for c in together}
    return [verdicts.get(c.name) or verdict.not_applicable(c, variant) for c in checks]
