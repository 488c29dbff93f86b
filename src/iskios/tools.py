"""Runs other programs, and turns their failures into errors with a cause and a log."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from iskios.errors import HostError

HOST_PACKAGES = {"bwrap": "bubblewrap", "newuidmap": "uidmap"}
_ERROR_LINE = re.compile(r"\berror\b[: ]|^E: |^bwrap: |FAILED|No space left|Killed", re.IGNORECASE)


def cores() -> int:
    return len(os.sched_getaffinity(0))


def require(tool: str) -> str:
    if path := shutil.which(tool):
        return path
    raise HostError(
        f"the program '{tool}' is not installed",
        remedy=f"sudo apt-get install {HOST_PACKAGES.get(tool, tool)}",
    )


def first_error(output: str) -> str:
    """The line most likely to name the cause: later ones are usually its echoes."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    return next(filter(_ERROR_LINE.search, lines), lines[-1] if lines else "it printed nothing")


def run_logged(
    command: Sequence[str | Path],
    *,
    what: str,
    log: Path,
    remedy: str | None = None,
    env: Mapping[str, str] | None = None,
) -> None:
    """Runs a command with its output appended to `log`."""
    with log.open("ab", buffering=0) as stream:
        stream.write(os.fsencode(f"$ {shlex.join(map(str, command))}\n"))
        start = stream.tell()
        status = subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=stream, stderr=stream, env=env, check=False
        ).returncode
    if status:
        cause = first_error(log.read_bytes()[start:].decode(errors="replace"))
        raise HostError(f"{what} failed: {cause}", remedy=remedy, log=log)


def output_of(
    command: Sequence[str | Path], *, what: str, remedy: str | None = None, harmless: int = 0
) -> str:
    """`harmless` is an exit status that counts as success too."""
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode not in (0, harmless):
        cause = first_error((done.stderr or done.stdout).decode(errors="replace"))
        raise HostError(f"{what} failed: {cause}", remedy=remedy)
    return os.fsdecode(done.stdout)
