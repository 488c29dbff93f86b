"""What a guest gets for ERIM's benchmarks and checks."""

import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path

from iskios import cache
from iskios.applications.suite import Size
from iskios.erim import builds
from iskios.erim.builds import Package
from iskios.erim.suite import Part
from iskios.guest import cpio, packages
from iskios.guest.job import SCRIPT, Job
from iskios.variants import Variant

_TOP = builds.TOP.lstrip("/")
_LIBRARIES = tuple(
    f"usr/lib/x86_64-linux-gnu/lib{name}.so.[0-9]*" for name in ("Zydis", "seccomp", "ssl")
)
# By script: files of the Debian tree, and whole packages.
_FILES = {
    "nginx": ("usr/sbin/nginx", "usr/bin/openssl", "etc/ssl/openssl.cnf", "usr/lib/ssl/*.cnf"),
    "sqlite": ("usr/bin/node", "usr/lib/x86_64-linux-gnu/libsqlite3.so.0"),
}
_PACKAGES = {
    "nginx": ("libipsec-mb1",),
    "sqlite": ("node-acorn", "node-cjs-module-lexer", "node-undici"),
}
_MEMORY_MIB: dict[Size, int] = {"small": 256, "full": 2048}


def package_for(variant: Variant) -> Package:
    return "erim-iskios" if "keys" in variant.declared else "erim"


def way_of(variant: Variant) -> str:
    """How a process is locked there."""
    return next((way for way in ("module", "tracer") if f"erim-{way}" in variant.declared), "none")


def _settings(variant: Variant, more: Mapping[str, object]) -> str:
    settings = {"ERIM_PACKAGE": package_for(variant), "ERIM_WAY": way_of(variant), **more}
    return "".join(f"export {name}={shlex.quote(str(each))}\n" for name, each in settings.items())


def _from_debian(scripts: Iterable[str]) -> Path:
    root = builds.tree()
    files = [*_LIBRARIES, *(name for each in scripts for name in _FILES.get(each, ()))]
    whole = [name for each in scripts for name in _PACKAGES.get(each, ())]

    def copy(work: cache.Workspace) -> None:
        packages.install_files(root, files, work.out / "files")
        packages.install(root, whole, ["usr/share/doc/*", "usr/share/man/*"], work.out / "files")

    inputs = {"files": files, "whole": whole, "packages": root.versions}
    return cache.Entry("erim-files", inputs).ensure(copy) / "files"


def _programs(folder: str, by_setup: Mapping[str, Path]) -> dict[str, cpio.Member]:
    members: dict[str, cpio.Member] = {}
    for setup, path in by_setup.items():
        members |= cpio.members_of(path, f"{_TOP}/{folder}/{setup}")
    return members


def _overlay(variant: Variant, scripts: tuple[str, ...]) -> dict[str, cpio.Member]:
    package = package_for(variant)
    members = cpio.members_of(_from_debian(scripts), ".")
    members |= cpio.members_of(builds.programs(package), _TOP)
    members |= cpio.members_of(builds.experiments() / "guest", f"{_TOP}/guest")
    if "pointers" in scripts:
        members |= _programs("pointer_probes", builds.pointer_probes(package))
    return members


def for_checks(variant: Variant) -> dict[str, cpio.Member]:
    """With the command `erim NAME ARGUMENT...`, which runs one of the guest's scripts."""
    command = f"#!/bin/sh\n{_settings(variant, {})}name=$1\nshift\n"
    command += f'exec sh "{builds.TOP}/guest/$name.sh" "$@"\n'
    members = _overlay(variant, ("nginx", "sqlite", "pointers"))
    return members | {"usr/bin/erim": cpio.file(command.encode(), executable=True)}


def job_for(part: Part, variant: Variant, size: Size) -> Job:
    members = _overlay(variant, (part.script,))
    if part.build:
        built = builds.with_safe_pointers(part.build, package_for(variant), part.setups)
        members |= _programs(part.rows[0], built)
    settings = {"ROWS": " ".join(part.rows), "WORKERS": part.cpus, **getattr(part, size)}
    script = _settings(variant, settings) + f"sh {builds.TOP}/guest/{part.script}.sh measure\n"
    return Job(
        ["sh", SCRIPT],
        {SCRIPT: cpio.file(script.encode())},
        overlay=members,
        memory_mib=_MEMORY_MIB[size],
    )
