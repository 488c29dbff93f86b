"""Finds out what this host can build and measure."""

import os
import platform
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from iskios import build_root, cache, host_setup, tools, variants, version_lock
from iskios.cache_usage import GB
from iskios.errors import HostError
from iskios.guest import accelerator, pinning
from iskios.kernel import build
from iskios.measure import conditions

_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_DISK_GB, _MEMORY_GB = 8, 3


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "problem"]
    text: str
    remedy: str | None = None

    def __str__(self) -> str:
        return f"{self.level:8}{self.text}" + (f"\n{'':8}remedy: {self.remedy}" * bool(self.remedy))


def _need(met: bool, text: str, remedy: str) -> Finding:
    return Finding("ok", text) if met else Finding("problem", text, remedy)


def examine() -> list[Finding]:
    findings = [*_programs(), *_resources()]
    if any(finding.level == "problem" for finding in findings):
        return findings
    return [*findings, _build_root(), _clock(), *_timing()]


def _programs() -> Iterator[Finding]:
    for_trees = (
        [] if host_setup.from_bundle() else ["mmdebstrap", *["newuidmap"] * (os.getuid() != 0)]
    )
    for tool in ["bwrap", *for_trees]:
        try:
            yield Finding("ok", f"{tool} is {tools.require(tool)}")
        except HostError as error:
            yield Finding("problem", error.message, error.remedy)
    if shutil.which("bwrap"):
        try:
            build_root.require_sandbox()
            yield Finding("ok", "bubblewrap can make a sandbox")
        except HostError as error:
            yield Finding("problem", error.message, error.remedy)
    if for_trees:
        keys = _KEYRING.exists()
        text = f"Debian's archive keys are {'in' if keys else 'missing from'} {_KEYRING}"
        yield _need(keys, text, "run `iskios setup`")
    for change in host_setup.needed_changes() if shutil.which("bwrap") else ():
        yield Finding("problem", change.reason, "run `iskios setup`")


def _resources() -> Iterator[Finding]:
    machine = platform.machine()
    yield _need(machine == "x86_64", f"the host is {machine}", "use an x86-64 host")
    folder = cache.folder("entries").parent
    free = shutil.disk_usage(folder).free / GB
    needed = 1 if build_root.entry().path.is_dir() else _DISK_GB
    yield _need(
        free >= needed,
        f"{free:.0f} GB are free in {folder}; {needed} are needed",
        "run `iskios cache prune`, or set ISKIOS_CACHE to a larger disk",
    )
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / GB
    text = f"{tools.cores()} cores and {memory:.0f} GB of memory; {_MEMORY_GB} GB are needed"
    yield _need(memory >= _MEMORY_GB, text, "give the machine more memory")


def _build_root() -> Finding:
    if not build_root.entry().path.is_dir():
        return Finding("note", "there is no build root yet; the first build makes it")
    if drift := version_lock.drift(build_root.ensure().versions):
        text = f"\n{'':10}".join(["the build root differs from the reference run's:", *drift])
        return Finding("note", text, "for the same versions, set ISKIOS_MIRROR to a snapshot")
    return Finding("ok", "the build root has the reference run's package versions")


def _timing() -> list[Finding]:
    if accelerator.host_obstacle():
        return []
    warnings = conditions.observe(pinning.choose(1)).warnings()
    return [Finding("note", f"timings will suffer, because {warning}") for warning in warnings]


def _clock() -> Finding:
    obstacle = accelerator.host_obstacle()
    if not obstacle:
        built = next(filter(build.is_cached, variants.load().values()), None)
        if built is None:
            text = "KVM may work, but only a guest can show that"
            return Finding("note", text, "run `iskios build vanilla`, then `iskios doctor` again")
        obstacle = accelerator.kvm_obstacle(built)
    if obstacle:
        return Finding("note", f"runs will count instructions, and measure no time: {obstacle}")
    return Finding("ok", "protection keys fault inside a KVM guest, so runs will measure real time")
