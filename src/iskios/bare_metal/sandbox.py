"""Runs a guest's job on this machine's own kernel, in a copy of the guest's files in memory."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from iskios import cache, tools
from iskios.guest import cpio, image
from iskios.guest.job import Job

_LIBRARIES = "/staged/usr/lib/x86_64-linux-gnu"
# The root is empty at first, so the programs that fill it need their loader named.
_STAGED = f"{_LIBRARIES}/ld-linux-x86-64.so.2 --library-path {_LIBRARIES} /staged/usr/bin"
_START = f'{_STAGED}/cp -dR --preserve=mode /staged/. / && cd /work && exec "$@"'
# As the guest's first process sets them.
_ENVIRONMENT = {
    "PATH": "/usr/sbin:/usr/bin:/usr/lib/lmbench/bin/x86_64-linux-gnu",
    "HOME": "/work",
    "LC_ALL": "C",
}
# What servers need to change their user, and strace to follow them.
_CAPABILITIES = ("CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "SETGID", "SETUID", "SYS_PTRACE")


def _command(staged: Path, job: Job, pins: Sequence[int]) -> list[str]:
    command = [tools.require("taskset"), "--cpu-list", ",".join(map(str, pins))]
    command += [tools.require("bwrap"), "--die-with-parent", "--new-session", "--clearenv"]
    command += [f"--unshare-{name}" for name in ("pid", "net", "ipc", "uts")]
    command += ["--hostname", "localhost", "--ro-bind", str(staged), "/staged"]
    command += ["--dev", "/dev", "--perms", "1777", "--tmpfs", "/dev/shm", "--proc", "/proc"]
    command += ["--ro-bind", "/sys", "/sys", "--cap-drop", "ALL"]
    for name in _CAPABILITIES if os.geteuid() == 0 else ():
        command += ["--cap-add", f"CAP_{name}"]
    for name, value in _ENVIRONMENT.items():
        command += ["--setenv", name, value]
    return [*command, "--", *f"{_STAGED}/dash".split(), "-c", _START, "sh", *job.command]


def run(job: Job, pins: Sequence[int], folder: Path, timeout: float) -> str | None:
    """Leaves what a guest would in `folder`. Returns why the job did not end, if it did not."""
    members = cpio.members_in(image.ensure().read_bytes()) | cpio.members_in(job.archive())
    with (
        tempfile.TemporaryDirectory(dir=cache.folder("guests")) as scratch,
        (folder / "stdout").open("wb") as stdout,
        (folder / "stderr").open("wb") as stderr,
    ):
        staged = Path(scratch, "root")
        cpio.unpack({n: m for n, m in members.items() if n not in ("dev", "proc", "sys")}, staged)
        for shared in ("tmp", "var/tmp"):
            (staged / shared).chmod(0o1777)
        try:
            status = subprocess.run(
                _command(staged, job, pins),
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                timeout=timeout,
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            return f"it did not finish within {timeout:g} s"
    (folder / "status").write_text(f"{status}\n")
    return None
