"""Starts a guest in Bochs, from a CD image. It has one CPU, and takes no job from a terminal."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from iskios import build_root, cache, tools
from iskios.build_root import BuildRoot
from iskios.datafiles import read_lines
from iskios.errors import HostError
from iskios.guest.machine import OUTPUT, STREAMS, Machine, Paths
from iskios.guest.outcome import Result
from iskios.paths import data_root
from iskios.variants import Variant

_LOADER = ("usr/lib/ISOLINUX/isolinux.bin", "usr/lib/syslinux/modules/bios/ldlinux.c32")
_MAKE_CD = "genisoimage -quiet -o cd.iso -b isolinux.bin -no-emul-boot -boot-load-size 4"
# The kernel polls a serial port that takes real time, so a slow CPU wastes fewer instructions.
_SETTINGS = """\
display_library: term
cpu: model=p4_prescott_celeron_336, ips=10000000
clock: sync=none
memory: guest={memory_mib}, host={memory_mib}
ata0-master: type=cdrom, path=cd.iso, status=inserted
boot: cdrom
sound: driver=dummy
speaker: enabled=0
panic: action=fatal
info: action=ignore
error: action=ignore
"""


def ensure_tree() -> BuildRoot:
    return build_root.ensure_tree("bochs", read_lines(data_root() / "images/bochs/packages.txt"))


def _make_cd(root: BuildRoot, scratch: Path, paths: Paths, command_line: str) -> None:
    files = scratch / "cd"
    files.mkdir()
    for name in _LOADER:
        shutil.copy(root.tree / name, files)
    shutil.copy(paths.kernel, files / "linux")
    shutil.copy(paths.initrd, files / "initrd")
    (files / "isolinux.cfg").write_text(f"default linux initrd=initrd {command_line}\n")
    words = [*_MAKE_CD.split(), "-boot-info-table", "cd"]
    command = root.command(words, write={"/scratch": scratch}, cwd="/scratch")
    tools.output_of(command, what="making the CD image for Bochs")


def _has_finished(folder: Path) -> bool:
    """Bochs boots again after a reset."""
    result = Result.read(folder)
    return result.status is not None or result.console.count("Run /init as init process") > 1


@contextmanager
def started(
    machine: Machine, variant: Variant, memory_mib: int, paths: Paths
) -> Iterator[Callable[[], bool]]:
    """Gives a function that says whether the guest has ended."""
    root, output = ensure_tree(), Path(paths.output)
    with tempfile.TemporaryDirectory(dir=cache.folder("guests")) as folder:
        scratch, log = Path(folder), output / "bochs.log"
        _make_cd(root, scratch, paths, machine.kernel_command_line(variant))
        ports = "".join(
            f"com{number}: enabled=1, mode=file, dev={OUTPUT}/{stream}\n"
            for number, stream in enumerate(STREAMS, start=1)
        )
        (scratch / "settings").write_text(_SETTINGS.format(memory_mib=memory_mib) + ports)
        # Debian's build starts in its debugger, which then gives the screen a terminal of its own.
        (scratch / "commands").write_text("continue\nquit\n")
        command = root.command(
            ["bochs-bin", "-q", "-f", "settings", "-rc", "commands"],
            write={"/scratch": scratch, OUTPUT: output},
            env={"TERM": "dumb"},
            cwd="/scratch",
        )
        with log.open("wb") as messages:
            bochs = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=messages, stderr=messages
            )
            try:
                yield lambda: bochs.poll() is not None or _has_finished(output)
                has_quit = bochs.poll() is not None
            finally:
                bochs.kill()
                bochs.wait()
    if has_quit:
        raise HostError(
            f"Bochs failed: {tools.first_error(log.read_text(errors='replace'))}", log=log
        )
