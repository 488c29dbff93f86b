"""The guest that runs one part of a compatibility suite."""

import os
import stat
import tempfile
from dataclasses import replace
from pathlib import Path

from iskios import cache
from iskios.compatibility import programs
from iskios.compatibility.suite import Part
from iskios.errors import UsageError
from iskios.guest import cpio, packages
from iskios.guest.job import Job, copies_of
from iskios.guest.machine import Machine
from iskios.kernel.build import Kernel
from iskios.kernel.module import build_module
from iskios.paths import data_root

_LIBRARIES_32 = ("ld-linux.so.2", "libc.so.6", "libm.so.6", "libgcc_s.so.1")
_LINKS_32 = {"lib32": "usr/lib32", "usr/lib/ld-linux.so.2": "../lib32/ld-linux.so.2"}


def folder() -> Path:
    return data_root() / "experiments/compatibility"


def _system_files(part: Part) -> dict[str, cpio.Member]:
    tree = programs.tree()
    with tempfile.TemporaryDirectory(dir=cache.folder("guests")) as scratch:
        packages.install_files(tree, part.files, Path(scratch))
        members = cpio.members_of(Path(scratch), ".")
    for name in _LIBRARIES_32:
        members |= cpio.members_of(tree.tree / "usr/lib32" / name, f"usr/lib32/{name}")
    for link, target in _LINKS_32.items():
        members[link] = cpio.Member(stat.S_IFLNK | 0o777, os.fsencode(target))
    return members


def job_for(part: Part, kernel: Kernel) -> Job:
    if not (script := folder() / f"{part.script}.sh").is_file():
        raise UsageError(f"a suite's script, {script}, does not exist")
    modules = [build_module(kernel, path) for path in sorted((folder() / "modules").iterdir())]
    own = [folder() / "harness.sh", script, programs.own(folder() / "programs")]
    files = copies_of([*own, *modules, *kernel.modules])
    for collection in part.selftests:
        files |= cpio.members_of(programs.selftests(collection), "selftests")
    command = ["bash", script.name, *part.arguments]
    return Job(command, files, overlay=_system_files(part), memory_mib=part.memory_mib)


def machine_for(part: Part, machine: Machine) -> Machine:
    return replace(
        machine,
        cpus=part.cpus,
        append=part.append,
        counted=False,
        as_in_paper=False,
        virtual_time=part.virtual_time and machine.accel == "tcg",
        in_turn=part.in_turn,
    )
