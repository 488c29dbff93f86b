"""The job that runs one application in a guest."""

import glob
import shlex
import shutil
from pathlib import Path

from iskios import cache, overlay, progress, tools
from iskios.applications import tree
from iskios.applications.suite import Application, Size
from iskios.arches import Arch
from iskios.datafiles import read_text
from iskios.digest import file_digest
from iskios.errors import UsageError
from iskios.guest import cpio, packages
from iskios.guest.job import SCRIPT, Job
from iskios.guest.programs import compile_program
from iskios.paths import data_root

_HARNESS = "harness.sh"
_STRACE = "usr/bin/strace"
# Of the compiler's packages: the link-time optimiser, and what only static links need.
_UNUSED = ("usr/share/*", "*/lto1", "*lto-dump*", "*san.a", "*san.so", "*/libc.a", "*/libm-*.a")
_STAGING_SECONDS = 10


def _scripts() -> Path:
    return data_root() / "experiments/applications"


def _script_file(application: Application) -> Path:
    name = f"{application.script}.sh"
    if (ours := _scripts() / name).is_file():
        return ours
    if theirs := overlay.find(f"applications/{glob.escape(name)}"):
        return theirs[0]
    raise UsageError(f"an application's script, {ours}, does not exist, nor in an overlay")


def _script(application: Application, size: Size) -> str:
    """The settings of a size, then the application's functions."""
    settings = application.small if size == "small" else application.full
    lines = [f"export {name}={shlex.quote(str(value))}\n" for name, value in settings.items()]
    return "".join(lines) + read_text(_script_file(application))


def _staged(application: Application, size: Size, arch: Arch, *, traced: bool) -> Path:
    """A folder with the application's programs, and its input in work/."""
    root, script = tree.ensure(arch), _script(application, size)
    files = [*application.files, *([_STRACE] if traced else [])]

    def stage(work: cache.Workspace) -> None:
        top = work.out / "overlay"
        (top / "work").mkdir(parents=True)
        with progress.step(f"Preparing the {size} input of {application.script}", _STAGING_SECONDS):
            packages.install(root, application.packages, _UNUSED, top)
            packages.install_files(root, files, top)
            (top / "work" / SCRIPT).write_text(script, encoding="utf-8")
            shutil.copy(_scripts() / _HARNESS, top / "work")
            command = root.command(
                ["sh", _HARNESS, "stage"],
                read={"/inputs": _scripts() / "inputs"},
                write={"/work": top / "work"},
                cwd="/work",
            )
            tools.run_logged(command, what=f"preparing {application.script}", log=work.log)

    shared = [_scripts() / _HARNESS, *sorted((_scripts() / "inputs").iterdir())]
    inputs = {
        "script": script,
        "shared": {path.name: file_digest(path) for path in shared},
        "programs": [application.packages, _UNUSED, files],
        "packages": root.versions,
    }
    if arch != "amd64":
        inputs["arch"] = arch
    return cache.Entry("application", inputs).ensure(stage) / "overlay"


def job_for(
    application: Application, size: Size, *, traced: bool = False, arch: Arch = "amd64"
) -> Job:
    staged = cpio.members_of(_staged(application, size, arch, traced=traced), ".")
    if (source := _script_file(application).with_suffix(".c")).is_file():
        staged |= cpio.members_of(compile_program(source, arch=arch), f"work/{source.stem}")
    return Job(
        ["sh", _HARNESS, "trace" if traced else "time"],
        {SCRIPT: staged.pop(f"work/{SCRIPT}")},
        overlay=staged,
        memory_mib=application.full_memory_mib if size == "full" else 0,
    )
